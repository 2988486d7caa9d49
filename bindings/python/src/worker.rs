//! Runs long jobs without the GIL, while the calling thread listens for Ctrl-C.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use rayon::prelude::*;

const LISTEN_EVERY: Duration = Duration::from_millis(20);

/// Tells a job that nobody waits for it any more.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    pub fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Each job has its own threads. Rayon's global ones would be missing after a fork, or busy with an abandoned job.
pub fn threads() -> PyResult<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))
}

/// Runs a short job that must not be abandoned, such as a write.
pub fn finish<T: Send>(py: Python, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| Ok(threads()?.install(job)))
}

/// Returns at once on a signal. The job then runs on until it next looks at [`Stop`], so it must change nothing.
pub fn run<T: Send + 'static>(py: Python, job: impl FnOnce(&Stop) -> PyResult<T> + Send + 'static) -> PyResult<T> {
    let pool = threads()?;
    let (stop, (sender, mut receiver)) = (Arc::new(Stop::default()), mpsc::channel());
    let seen = stop.clone();
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| job(&seen))))));
    loop {
        let receiver = &mut receiver;
        let outcome = py.detach(move || receiver.recv_timeout(LISTEN_EVERY));
        py.check_signals().inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?;
        if let Ok(outcome) = outcome {
            return outcome.unwrap_or_else(|panic| resume_unwind(panic));
        }
    }
}

/// Maps items and their places in parallel. Of several errors, the earliest item's is raised.
pub fn map<T: Send + 'static, U: Send + 'static>(
    py: Python,
    items: Vec<T>,
    each: impl Fn(usize, T) -> PyResult<U> + Send + Sync + 'static,
) -> PyResult<Vec<U>> {
    run(py, move |stop| {
        let results = items.into_par_iter().enumerate();
        let results = results.map(|(index, item)| stop.flow().is_continue().then(|| each(index, item)));
        results.collect::<Option<Vec<_>>>().ok_or_else(|| PyKeyboardInterrupt::new_err(()))?.into_iter().collect()
    })
}
