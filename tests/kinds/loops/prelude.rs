// Lets the loops read as they would in C. They are only ever compiled to IR.

use std::ops::{Index, IndexMut};

/// Elements that any integer indexes, with no bounds check.
#[repr(transparent)]
pub struct Array<T>([T; 0]);

pub type In<'a, T> = &'a Array<T>;
pub type Out<'a, T> = &'a mut Array<T>;

macro_rules! indices {
    ($($index:ty)*) => {$(
        impl<T> Index<$index> for Array<T> {
            type Output = T;
            #[inline(always)]
            fn index(&self, index: $index) -> &T {
                // SAFETY: the interpreter checks each access before the code runs.
                unsafe { &*self.0.as_ptr().offset(index as isize) }
            }
        }

        impl<T> IndexMut<$index> for Array<T> {
            #[inline(always)]
            fn index_mut(&mut self, index: $index) -> &mut T {
                // SAFETY: the interpreter checks each access before the code runs.
                unsafe { &mut *self.0.as_mut_ptr().offset(index as isize) }
            }
        }
    )*};
}

indices!(u8 u16 i32 u32 i64 usize);

/// A pointer that walks over an array.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Walker<T>(*mut T);

impl<T: Copy> Walker<T> {
    #[inline(always)]
    pub fn at(array: &Array<T>, index: usize) -> Walker<T> {
        Walker(std::ptr::from_ref(array).cast::<T>().cast_mut().wrapping_add(index))
    }

    #[inline(always)]
    pub fn get(self) -> T {
        // SAFETY: the interpreter checks each access before the code runs.
        unsafe { *self.0 }
    }

    #[inline(always)]
    pub fn set(self, value: T) {
        // SAFETY: the interpreter checks each access before the code runs.
        unsafe { *self.0 = value }
    }

    #[inline(always)]
    pub fn step(&mut self, by: isize) -> Walker<T> {
        std::mem::replace(self, Walker(self.0.wrapping_offset(by)))
    }

    #[inline(always)]
    pub fn index_in(self, array: &Array<T>) -> usize {
        (self.0.addr() - array.0.as_ptr().addr()) / size_of::<T>()
    }
}

macro_rules! loops {
    ($(fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {
        $(#[unsafe(no_mangle)] pub extern "C" fn $name $parameters $(-> $result)? $body)*
    };
}
