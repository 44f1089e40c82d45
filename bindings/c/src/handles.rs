//! Holds every object that the caller has, by a number that is checked at each use.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::pointers::{Arena, Array};
use crate::status::{Error, Status, call};

/// Names an object until `tl_free`. It is a number, never an address, and never 0.
pub type Handle = usize;

/// A list that lasts until its `handle` is freed. An empty one has a handle too.
#[repr(C)]
pub struct List<T> {
    pub(crate) handle: Handle,
    items: *const T,
    count: usize,
}

/// What a handle can name.
pub(crate) trait Object: Any + Send + Sync {
    /// What messages call it.
    const KIND: &str;
}

/// A result that only owns memory.
impl Object for () {
    const KIND: &str = "a result";
}

struct Entry {
    kind: &'static str,
    /// A call holds a clone, so freeing the handle meanwhile does it no harm.
    object: Arc<dyn Any + Send + Sync>,
    _memory: Arena,
}

struct Table {
    latest: Handle,
    entries: BTreeMap<Handle, Entry>,
}

fn table() -> MutexGuard<'static, Table> {
    // Handles start high, so that a count or an index that is passed by mistake names nothing.
    static TABLE: Mutex<Table> = Mutex::new(Table { latest: 1 << 30, entries: BTreeMap::new() });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn insert<T: Object>(object: T, memory: Arena) -> Handle {
    let entry = Entry { kind: T::KIND, object: Arc::new(object), _memory: memory };
    let mut table = table();
    // Only with 32 bits can the numbers come round again.
    let mut handle = table.latest.wrapping_add(1);
    while handle == 0 || table.entries.contains_key(&handle) {
        handle = handle.wrapping_add(1);
    }
    table.latest = handle;
    table.entries.insert(handle, entry);
    handle
}

pub(crate) fn get<T: Object>(handle: Handle) -> Result<Arc<T>, Error> {
    let found = table().entries.get(&handle).map(|entry| (entry.kind, entry.object.clone()));
    let (kind, object) = found.ok_or_else(|| unknown(handle))?;
    object.downcast().map_err(|_| Status::BadHandle.because(format!("the handle is of {kind}, and not of {}", T::KIND)))
}

fn unknown(handle: Handle) -> Error {
    match handle {
        0 => Status::BadHandle.because("the handle is zero"),
        _ => Status::BadHandle.because(format!("the handle {handle} has been freed, or was never given out")),
    }
}

pub(crate) fn list<S, T: Copy + 'static>(
    items: impl IntoIterator<Item = S>,
    convert: impl FnMut(&mut Arena, S) -> T,
) -> List<T> {
    let mut memory = Arena::default();
    let Array { items, count } = memory.array(items, convert);
    List { handle: insert((), memory), items, count }
}

/// Frees any handle, and all that the struct which it came in points to. Handles may be freed in any order.
#[unsafe(no_mangle)]
pub extern "C" fn tl_free(handle: Handle) -> Status {
    call(|| {
        // The table is unlocked before the object goes, which may take a while.
        let entry = table().entries.remove(&handle);
        entry.map(drop).ok_or_else(|| unknown(handle))
    })
}

/// How many handles have not been freed, for finding leaks.
#[unsafe(no_mangle)]
pub extern "C" fn tl_handle_count() -> usize {
    table().entries.len()
}
