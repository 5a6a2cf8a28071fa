//! Work in parallel, with results in order.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    sync::{
        Condvar, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use dxil_base::limits::STACK_SIZE;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::Report;

/// Behind one slow item, workers stop once this many reports, or bytes, are waiting.
const MOST_WAITING: usize = 1024;
const MOST_WAITING_BYTES: usize = 32 << 20;

/// Reports kept for reuse, and the largest buffer worth keeping.
const MOST_SPARE: usize = 32;
const LARGEST_SPARE: usize = 1 << 20;

struct Queue<T, D> {
    next: usize,
    waiting: BTreeMap<usize, (Report, T)>,
    waiting_bytes: usize,
    spare: Vec<Report>,
    deliver: D,
}

impl<T, D: FnMut(usize, &Report, T)> Queue<T, D> {
    /// Delivers an item and any that waited for it, or leaves it to wait and swaps its report for
    /// a spare one.
    fn submit(&mut self, index: usize, report: &mut Report, value: T) {
        if index != self.next {
            let spare = self.spare.pop();
            let spare = spare.unwrap_or_else(|| Report::new(report.coloured()));
            let report = std::mem::replace(report, spare);
            self.waiting_bytes += report.out.capacity();
            self.waiting.insert(index, (report, value));
            return;
        }
        (self.deliver)(index, report, value);
        self.next += 1;
        while let Some((report, value)) = self.waiting.remove(&self.next) {
            (self.deliver)(self.next, &report, value);
            self.next += 1;
            self.waiting_bytes -= report.out.capacity();
            if self.spare.len() < MOST_SPARE && report.out.capacity() <= LARGEST_SPARE {
                self.spare.push(report);
            }
        }
    }

    fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING || self.waiting_bytes >= MOST_WAITING_BYTES
    }
}

/// What `--jobs` says, or else the number of cores.
pub(crate) fn count_of_jobs(jobs: Option<NonZeroUsize>) -> usize {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok());
    jobs.map_or(1, usize::from)
}

/// Calls `work` for each index below `count` on `threads` threads, each with its own `S`, and
/// `deliver` for each result in the order of the indices. Neither may panic.
pub(crate) fn in_order<S: Default, T: Send>(
    count: usize,
    threads: usize,
    coloured: bool,
    work: impl Fn(usize, &mut S, &mut Report) -> T + Sync,
    deliver: impl FnMut(usize, &Report, T) + Send,
) -> Result<(), ThreadPoolBuildError> {
    let taken = AtomicUsize::new(0);
    let has_room = Condvar::new();
    let queue = Mutex::new(Queue {
        next: 0,
        waiting: BTreeMap::new(),
        waiting_bytes: 0,
        spare: Vec::new(),
        deliver,
    });
    let worker = || {
        let (mut state, mut report) = (S::default(), Report::new(coloured));
        loop {
            let index = taken.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            report.clear();
            let value = work(index, &mut state, &mut report);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            let was_full = queue.is_full();
            queue.submit(index, &mut report, value);
            if was_full {
                has_room.notify_all();
            }
            // The item that all are waiting for has been taken, so its worker is not held here.
            drop(has_room.wait_while(queue, |queue| queue.is_full()));
        }
    };
    if threads <= 1 {
        worker();
    } else {
        let pool = ThreadPoolBuilder::new().num_threads(threads);
        pool.stack_size(STACK_SIZE).build()?.broadcast(|_| worker());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_item_holds_back_output_and_then_work() {
        let (count, threads) = (MOST_WAITING * 3, 3);
        let started = AtomicUsize::new(0);
        let mut delivered = Vec::new();
        let work = |index: usize, (): &mut (), report: &mut Report| {
            started.fetch_add(1, Ordering::SeqCst);
            while index == 0 && started.load(Ordering::SeqCst) <= MOST_WAITING {
                std::thread::yield_now();
            }
            report.out.extend(index.to_le_bytes());
            index
        };
        let deliver = |index: usize, report: &Report, value: usize| {
            let ahead = started.load(Ordering::SeqCst) - index;
            delivered.push((value, report.out.clone(), ahead));
        };
        in_order(count, threads, false, work, deliver).unwrap();

        assert_eq!(delivered.len(), count);
        for (index, (value, out, ahead)) in delivered.into_iter().enumerate() {
            assert_eq!((value, out), (index, index.to_le_bytes().to_vec()));
            assert!(ahead <= MOST_WAITING + 2 * threads);
        }
    }
}
