//! A handle is a number that is never given out twice, and not an address. So any misuse of one can be told.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::boundary::Failure;

/// What a handle can stand for.
pub trait Object: Any + Send + Sync {
    /// The name of the handle's type in C.
    const KIND: &str;
}

type Objects = BTreeMap<usize, Arc<dyn Any + Send + Sync>>;

fn objects() -> MutexGuard<'static, Objects> {
    static OBJECTS: Mutex<Objects> = Mutex::new(BTreeMap::new());
    OBJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add<Handle>(object: impl Object) -> *mut Handle {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    objects().insert(number, Arc::new(object));
    std::ptr::without_provenance_mut(number)
}

pub fn get<T: Object, Handle>(handle: *const Handle) -> Result<Arc<T>, Failure> {
    if handle.is_null() {
        return Err(format!("the {} is null", T::KIND).into());
    }
    let object = objects().get(&handle.addr()).cloned();
    let object = object.ok_or_else(|| format!("the {} has been freed, or is no handle", T::KIND))?;
    object.downcast().map_err(|_| format!("the handle is not a {}", T::KIND).into())
}

pub fn remove(handle: *const c_void) -> Result<(), Failure> {
    // It is dropped without the lock, since a module's destructors may free other handles.
    let object = objects().remove(&handle.addr());
    object.map(drop).ok_or_else(|| "the handle has been freed, or is no handle".into())
}
