//! What a program's run costs.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A program with the commands that do one piece of work, whose results go into `out`.
pub(crate) struct Contender {
    pub(crate) name: &'static str,
    program: String,
    script: Option<PathBuf>,
    commands: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) wall: Duration,
    processor: Duration,
    peak_bytes: u64,
    written_bytes: u64,
}

impl Contender {
    pub(crate) fn new(name: &'static str, program: &str, commands: &[&str]) -> Self {
        let commands = commands.iter().map(|&words| words.to_owned()).collect();
        Self { name, program: program.to_owned(), script: None, commands }
    }

    pub(crate) fn with_script(self, script: PathBuf) -> Self {
        Self { script: Some(script), ..self }
    }

    pub(crate) fn run(&self, folder: &Path) -> Result<Cost> {
        let (out, log) = (folder.join("out"), folder.join("errors.txt"));
        clear(&out)?;
        fs::create_dir(&out)?;
        let mut cost = Cost::default();
        for words in &self.commands {
            let mut command = Command::new(&self.program);
            command.args(&self.script).args(words.split(' ')).current_dir(folder);
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
            let start = Instant::now();
            let used = command.spawn().with_context(|| self.program.clone())?.wait4()?;
            cost.wall += start.elapsed();
            ensure!(used.status.success(), "{command:?} failed: {}", fs::read_to_string(&log)?);
            cost.processor += used.rusage.utime + used.rusage.stime;
            cost.peak_bytes = cost.peak_bytes.max(used.rusage.maxrss);
        }
        Ok(Cost { written_bytes: size(&out)?, ..cost })
    }
}

impl Cost {
    pub(crate) const HEADING: &str = "   wall s  processor s  peak MiB  output MiB";

    pub(crate) fn median(mut costs: Vec<Self>) -> Self {
        costs.sort_by_key(|cost| cost.wall);
        costs[costs.len() / 2]
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [wall, processor] = [self.wall, self.processor].map(|time| time.as_secs_f64());
        let [peak, written] = [self.peak_bytes, self.written_bytes].map(|it| it as f64 / 1048576.0);
        write!(f, "{wall:9.3} {processor:12.3} {peak:9.1} {written:11.1}")
    }
}

pub(crate) fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

fn size(path: &Path) -> Result<u64> {
    if !path.is_dir() {
        return Ok(path.metadata()?.len());
    }
    path.read_dir()?.map(|entry| size(&entry?.path())).sum()
}
