//! Shares jobs among threads so that memory does not grow with the number of cores.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use cartwheel_library::Format;
use rayon::prelude::*;

/// How many files of this format's weight may be converted at once, if it is a heavy one.
pub(crate) fn lanes(format: Format) -> Option<usize> {
    match format {
        // Its sectors, frames and sound together take about 70 MB.
        Format::ReptarCinematic => Some(1),
        Format::Str
        | Format::Xa
        | Format::ReptarSpeech
        | Format::ReptarSpeechTable
        | Format::ReptarLevel
        | Format::ReptarHierarchies
        | Format::ReptarVram
        | Format::ReptarAnimations => Some(3),
        _ => None,
    }
}

/// Runs every job, and returns the results in the jobs' order.
///
/// Allocators keep freed memory for each thread, so it is not enough for heavy jobs to take turns.
/// Those with the same number of `lanes` queue for that many, and a lane stays on one thread.
pub(crate) fn map<J: Sync, R: Send>(
    jobs: &[J],
    lanes: impl Fn(&J) -> Option<usize>,
    run: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let (mut queues, mut light) = (BTreeMap::<usize, (Vec<usize>, AtomicUsize)>::new(), Vec::new());
    for (at, job) in jobs.iter().enumerate() {
        lanes(job).map_or(&mut light, |count| &mut queues.entry(count).or_default().0).push(at);
    }
    let lanes: Vec<_> = queues.iter().flat_map(|(&count, queue)| vec![queue; count]).collect();
    let numbered = |&at: &usize| (at, run(&jobs[at]));
    let heavy = lanes.par_iter().with_max_len(1).flat_map_iter(|(queue, next)| {
        std::iter::from_fn(|| queue.get(next.fetch_add(1, Ordering::Relaxed))).map(numbered)
    });
    let mut results: Vec<_> = heavy.chain(light.par_iter().with_max_len(1).map(numbered)).collect();
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn heavy_jobs_keep_to_a_few_threads_and_results_to_their_order() {
        let jobs: Vec<usize> = (0..2000).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
        let run = |&job: &usize| {
            std::thread::yield_now();
            (job, std::thread::current().id())
        };
        let results = pool.install(|| map(&jobs, |job| (job % 2 == 0).then_some(3), run));
        assert!(results.iter().map(|result| result.0).eq(jobs));
        let threads: HashSet<_> = results.iter().step_by(2).map(|result| result.1).collect();
        assert!(threads.len() <= 3);
    }
}
