//! Results to stdout and to files; notes and progress to stderr.

use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use isoclime_io::OutputFolder;

pub struct Console {
    quiet: bool,
    /// It hides itself unless stderr is a terminal.
    bar: ProgressBar,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {elapsed}")
            .expect("the template is valid");
        let bar =
            if quiet { ProgressBar::hidden() } else { ProgressBar::no_length().with_style(style) };
        Self { quiet, bar }
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = impl AsRef<str>>) {
        for note in notes.into_iter().filter(|_| !self.quiet) {
            // A closed stderr is no reason to lose the result.
            let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "note: {}", note.as_ref()));
        }
    }

    pub fn progress(&self, stage: &'static str, done: usize, total: usize) -> ControlFlow<()> {
        self.bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        self.bar.set_message(stage);
        ControlFlow::Continue(())
    }

    pub fn reading(&self) -> impl Fn(usize, usize) -> ControlFlow<()> {
        |done, total| self.progress("Reading", done, total)
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn print(&self, result: impl AsRef<[u8]>) -> Result<()> {
        self.print_with(|out| out.write_all(result.as_ref()))
    }

    /// A reader that stops early, as `head` does, is no error.
    pub fn print_with(
        &self,
        write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
    ) -> Result<()> {
        self.clear();
        let mut stdout = std::io::stdout().lock();
        match write(&mut stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.context("standard output"),
        }
    }

    /// Until here a signal may simply end the program, since nothing has a name on disk yet.
    pub fn write(&self, folder: OutputFolder, inputs: &[impl AsRef<Path>]) -> Result<()> {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
        Ok(folder.write(inputs, || INTERRUPTED.load(Ordering::Relaxed))?)
    }
}
