//! Runs jobs on several threads and writes their outcomes in order, with only a few under way at once.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::anyhow;

use super::input::Send;
use super::job::{Job, Outcome, Worker};
use super::output::Output;

/// Gives the jobs that `read` sends to the workers. One worker runs on the calling thread.
pub fn run(
    mut workers: Vec<Worker>,
    mut output: Output,
    read: impl FnOnce(&mut Send) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if let [worker] = &mut workers[..] {
        return read(&mut |job| output.write(worker.run(job)));
    }
    let (jobs, queue) = sync_channel::<(Job, SyncSender<Outcome>)>(workers.len());
    let (order, outcomes) = sync_channel::<Receiver<Outcome>>(4 * workers.len());
    let queue = &Mutex::new(queue);
    std::thread::scope(|scope| {
        for mut worker in workers {
            scope.spawn(move || {
                let next = || queue.lock().ok()?.recv().ok();
                while let Some((job, reply)) = next() {
                    // Nobody listens once the writer has met a fault.
                    let _ = reply.send(worker.run(job));
                }
            });
        }
        let writer =
            scope.spawn(move || outcomes.iter().try_for_each(|outcome| output.write(outcome.recv()?)));
        let stopped = || anyhow!("the output has stopped");
        let reading = read(&mut move |job| {
            let (reply, outcome) = sync_channel(1);
            order.send(outcome).map_err(|_| stopped())?;
            jobs.send((job, reply)).map_err(|_| stopped())
        });
        writer.join().map_err(|_| stopped())?.and(reading)
    })
}
