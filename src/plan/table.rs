//! Dense tables by the handles of a plan. No handle is used twice, so one of what has been removed finds nothing.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// The number of a value, a recipe or a block. They count from one, so that an absent handle takes no more room.
pub(crate) trait Handle: Copy {
    fn new(number: NonZeroU32) -> Self;
    fn number(self) -> NonZeroU32;
}

macro_rules! handle {
    ($(#[$comment:meta])* $name:ident) => {
        $(#[$comment])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl super::table::Handle for $name {
            #[inline]
            fn new(number: std::num::NonZeroU32) -> $name {
                $name(number)
            }

            #[inline]
            fn number(self) -> std::num::NonZeroU32 {
                self.0
            }
        }

        /// It stands for nothing.
        impl Default for $name {
            fn default() -> $name {
                $name(std::num::NonZeroU32::MAX)
            }
        }
    };
}
pub(super) use handle;

pub(crate) struct Table<K, V> {
    slots: Vec<Option<V>>,
    key: PhantomData<K>,
}

#[inline]
fn position(key: impl Handle) -> usize {
    key.number().get() as usize - 1
}

#[inline]
fn handle_at<K: Handle>(position: usize) -> K {
    K::new(NonZeroU32::MIN.saturating_add(position as u32))
}

impl<K: Handle, V> Table<K, V> {
    pub fn with_capacity(capacity: usize) -> Table<K, V> {
        Table { slots: Vec::with_capacity(capacity), key: PhantomData }
    }

    /// An empty table with room for the handles of this one.
    pub fn beside<T>(&self) -> Table<K, T> {
        Table::with_capacity(self.slots.len())
    }

    /// The handle that the next entry gets.
    #[inline]
    pub fn next(&self) -> K {
        handle_at(self.slots.len())
    }

    /// Adds an entry under a new handle.
    #[inline]
    pub fn push(&mut self, value: V) -> K {
        let key = self.next();
        self.slots.push(Some(value));
        key
    }

    #[inline]
    pub fn slot(&mut self, key: K) -> &mut Option<V> {
        if position(key) >= self.slots.len() {
            self.reach(position(key));
        }
        &mut self.slots[position(key)]
    }

    #[cold]
    fn reach(&mut self, position: usize) {
        self.slots.resize_with(self.slots.capacity().max(position + 1), || None);
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.slot(key).replace(value)
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        self.slots.get_mut(position(key))?.take()
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.slots.get(position(key))?.as_ref()
    }

    #[inline]
    pub fn contains_key(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        self.slots.iter_mut().enumerate().filter_map(|(at, slot)| Some((handle_at(at), slot.as_mut()?)))
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.slots.iter().enumerate().filter(|(_, slot)| slot.is_some()).map(|(at, _)| handle_at(at))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.slots.iter().flatten()
    }
}

impl<K: Handle, V> Default for Table<K, V> {
    fn default() -> Table<K, V> {
        Table::with_capacity(0)
    }
}

impl<K: Handle, V> Index<K> for Table<K, V> {
    type Output = V;
    #[inline]
    fn index(&self, key: K) -> &V {
        self.get(key).unwrap_or_else(|| missing())
    }
}

impl<K: Handle, V> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        self.slots.get_mut(position(key)).and_then(Option::as_mut).unwrap_or_else(|| missing())
    }
}

#[cold]
fn missing() -> ! {
    panic!("a part of a plan is used after it was removed")
}

impl<K: Handle, V> Extend<(K, V)> for Table<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}
