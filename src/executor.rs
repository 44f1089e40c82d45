//! Runs a world's work where its host wants it: on a pool of threads, or on the caller's own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Blocks in each update where there are no threads, unless the host says otherwise.
const DEFAULT_INLINE_BLOCKS: usize = 8;

/// Where a [`World`](crate::World) runs the CPU solver, plans large batches for a GPU, and lays pins over new chunks. No tile depends on it.
///
/// The default is [`shared`](Self::shared) or, in WebAssembly, [`inline`](Self::inline) with 8 blocks.
/// Opening a pack is no part of this: art is decoded, and maps are learnt, on rayon's global pool, which in WebAssembly is the caller's thread.
///
/// ```
/// use tileloom::{Cell, Executor, Pack, World};
///
/// let rules = Pack::builtin("meadow")?.compile()?;
/// let mut world = World::builder(rules).executor(Executor::inline(4)).build()?;
/// world.add_focus(Cell::new(0, 0), 40);
/// while !world.is_settled() {
///     world.update()?; // This solves at most four blocks, and no other thread runs.
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Executor(pub(crate) Kind);

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Shared,
    /// A pool of this many threads, for one world.
    Own(usize),
    Pool(Arc<ThreadPool>),
    Inline(usize),
}

impl Executor {
    /// One pool for all worlds that use it, with a thread for each core. Its threads end with the last such world.
    ///
    /// It is not rayon's global pool, so a game's own rayon jobs can safely wait for a world.
    pub fn shared() -> Self {
        Self(Kind::Shared)
    }

    /// A game's own pool. Name its type as [`tileloom::rayon`](crate::rayon).
    ///
    /// A job of that pool may call [`generate`](crate::World::generate) or [`settle`](crate::World::settle), but
    /// not for a world whose [`update`](crate::World::update) has left work running: it could wait for itself.
    pub fn pool(pool: Arc<ThreadPool>) -> Self {
        Self(Kind::Pool(pool))
    }

    /// No threads. Each [`update`](crate::World::update) solves at most this many blocks before it returns.
    ///
    /// A chunk takes about one block. Pins solve the blocks around them beyond this budget.
    pub fn inline(blocks_per_update: usize) -> Self {
        Self(Kind::Inline(blocks_per_update))
    }

    pub(crate) fn start(&self) -> Result<Workers, ThreadPoolBuildError> {
        Ok(match &self.0 {
            Kind::Shared => Workers::Pool(shared_pool()?),
            Kind::Own(threads) => Workers::Pool(new_pool(*threads)?),
            Kind::Pool(pool) => Workers::Pool(pool.clone()),
            Kind::Inline(blocks) => Workers::Inline { blocks_per_update: *blocks },
        })
    }
}

impl Default for Executor {
    fn default() -> Self {
        if cfg!(target_family = "wasm") { Self::inline(DEFAULT_INLINE_BLOCKS) } else { Self::shared() }
    }
}

/// Zero threads means one for each core.
fn new_pool(threads: usize) -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("tileloom-{index}")).build().map(Arc::new)
}

fn shared_pool() -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
    static SHARED: Mutex<Weak<ThreadPool>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = shared.upgrade().map_or_else(|| new_pool(0), Ok)?;
    *shared = Arc::downgrade(&pool);
    Ok(pool)
}

/// An executor that has started.
#[derive(Clone)]
pub(crate) enum Workers {
    Pool(Arc<ThreadPool>),
    Inline { blocks_per_update: usize },
}

/// Whoever takes it out runs it.
type Unstarted = Arc<Mutex<Option<Box<dyn FnOnce() + Send>>>>;

fn run_once(work: &Unstarted) {
    let taken = work.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(work) = taken {
        // rayon would end the process. This way the result never comes, which is an error for its world alone.
        drop(catch_unwind(AssertUnwindSafe(work)));
    }
}

impl Workers {
    pub fn threads(&self) -> usize {
        match self {
            Self::Pool(pool) => pool.current_num_threads(),
            Self::Inline { .. } => 1,
        }
    }

    /// Without threads, the work is done before this returns.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (sender, receiver) = channel();
        // Nobody listens if the world was dropped meanwhile.
        let work: Unstarted = Arc::new(Mutex::new(Some(Box::new(move || drop(sender.send(work()))))));
        match self {
            Self::Pool(pool) => {
                let work = work.clone();
                pool.spawn(move || run_once(&work));
            }
            Self::Inline { .. } => run_once(&work),
        }
        Pending { workers: self.clone(), work, result: Mutex::new(receiver) }
    }
}

/// The result of some work, once that has ended.
pub(crate) struct Pending<T> {
    workers: Workers,
    work: Unstarted,
    /// The mutex only makes it `Sync`.
    result: Mutex<Receiver<T>>,
}

/// The work has panicked.
pub(crate) struct Stopped;

impl<T> Pending<T> {
    /// `None` while the work goes on, which with `wait` it never does. The result can be taken only once.
    pub fn take(&mut self, wait: bool) -> Result<Option<T>, Stopped> {
        let result = self.result.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !wait {
            return match result.try_recv() {
                Ok(value) => Ok(Some(value)),
                Err(TryRecvError::Empty) => Ok(None),
                Err(TryRecvError::Disconnected) => Err(Stopped),
            };
        }
        // The caller may be the only thread that could do it.
        if matches!(&self.workers, Workers::Pool(pool) if pool.current_thread_index().is_some()) {
            run_once(&self.work);
        }
        result.recv().map(Some).map_err(|_| Stopped)
    }
}
