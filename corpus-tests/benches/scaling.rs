//! Time and memory of a conversion, for an input of the usual size and one ten times as large.

use std::io;

use cartwheel_convert::{Options, convert};
use cartwheel_core::Warnings;
use cartwheel_extract::{Store, Stored, open_bytes, walk};
use cartwheel_mkds::nkm::Nkm;
use cartwheel_nitro::narc;
use cartwheel_nitro::spa::Spa;
use divan::{AllocProfiler, Bencher};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const TIMES: [usize; 2] = [1, 10];

fn main() {
    // The profiler counts only the thread that it runs on.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::main();
}

struct Discard;

impl Store for Discard {
    fn put(&self, _: &str, _: &[u8]) -> io::Result<Stored> {
        Ok(Stored::Written)
    }
}

fn conversion(bencher: Bencher, inputs: &[Vec<u8>]) {
    bencher.with_inputs(|| inputs.to_vec()).bench_local_values(|inputs| {
        let inputs: Vec<_> = inputs
            .into_iter()
            .enumerate()
            .map(|(name, bytes)| open_bytes(&name.to_string(), bytes))
            .collect();
        convert(&inputs, &Options::default(), &Discard, &|_, _| {}).unwrap()
    });
}

/// The demo cartridge's files whose paths end so, each with its name.
fn files(endings: &[&str]) -> Vec<(String, Vec<u8>)> {
    let tree = [open_bytes("", cartwheel_demo::cartridge().unwrap())];
    let wanted =
        walk(&tree).filter(|(path, _)| endings.iter().any(|ending| path.ends_with(ending)));
    wanted.map(|(_, entry)| (entry.name.clone(), entry.content.read().unwrap().into())).collect()
}

#[divan::bench(args = TIMES, sample_count = 3)]
fn cartridges(bencher: Bencher, times: usize) {
    conversion(bencher, &vec![cartwheel_demo::cartridge().unwrap(); times]);
}

#[divan::bench(args = TIMES, sample_count = 3)]
fn discs(bencher: Bencher, times: usize) {
    conversion(bencher, &vec![cartwheel_demo::disc().unwrap().bin; times]);
}

/// Pairing, with 300 files of 2D art in one folder.
#[divan::bench(args = TIMES, sample_count = 3)]
fn one_folder(bencher: Bencher, times: usize) {
    let art = files(&[".NCGR", ".NCLR", ".NSCR"]);
    let copies = (0..100 * times).flat_map(|copy| {
        art.iter().take(3).map(move |(name, bytes)| (format!("{copy}_{name}"), bytes))
    });
    conversion(bencher, &[narc::write(&copies.collect::<Vec<_>>()).unwrap()]);
}

#[divan::bench(args = TIMES, sample_count = 10)]
fn one_map(bencher: Bencher, times: usize) {
    let mut map = Nkm::read(&files(&[".nkm"])[0].1, &mut Warnings::new()).unwrap();
    (map.objects, map.cpu_points, map.checkpoints) =
        (map.objects.repeat(times), map.cpu_points.repeat(times), map.checkpoints.repeat(times));
    conversion(bencher, &[map.write().unwrap()]);
}

#[divan::bench(args = TIMES, sample_count = 10)]
fn one_particle_archive(bencher: Bencher, times: usize) {
    let mut spa = Spa::read(&files(&[".spa"])[0].1, &mut Warnings::new()).unwrap();
    (spa.resources, spa.textures) =
        (vec![spa.resources; times].concat(), vec![spa.textures; times].concat());
    conversion(bencher, &[spa.write().unwrap()]);
}
