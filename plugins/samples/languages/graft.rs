//! As much of the C ABI as battery.rs needs. The headers in graft/abi say what each member means.
//!
//! A struct that starts with its size may end early, so these stop after the last member in use.
//! `Unused` keeps the place of a pointer.
#![allow(dead_code)] // The host reads the members.

use std::ffi::c_void;
use std::mem::{size_of, zeroed};

pub type Status = i32;
pub type Actor = u64;
pub type TypeRef = u32;
type Unused = usize;

pub const ABI_VERSION: u32 = 1;
pub const OK: Status = 0;
pub const LOG_INFO: u32 = 0;
pub const TYPE_INT32: TypeRef = 4;
pub const TYPE_FLOAT: TypeRef = 10;
pub const KIND_STRING: u32 = 4;

#[repr(C)]
pub struct Text(*const u8, usize);

pub const fn text(text: &str) -> Text {
    Text(text.as_ptr(), text.len())
}

pub fn id(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |id, byte| {
        (id ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// A struct of the ABI with its size, and zero, which is the default, in all other members.
///
/// # Safety
/// `T` starts with a `u32`, and zero suits each of its members.
pub unsafe fn blank<T>() -> T {
    let mut value: T = zeroed();
    *(&mut value as *mut T).cast::<u32>() = size_of::<T>() as u32;
    value
}

#[repr(C)]
pub struct Plugin {
    pub struct_size: u32,
    pub abi_version: u32,
    pub name: Text,
    pub version: Text,
    pub describe: unsafe extern "C" fn(*mut Registrar, *mut c_void) -> Status,
    pub user_data: Unused,
}

// Its pointers are to constant texts.
unsafe impl Sync for Plugin {}

#[repr(C)]
pub struct Registrar {
    pub api: &'static RegistrarApi,
}

#[repr(C)]
pub struct RegistrarApi {
    struct_size: u32,
    before_add_type: [Unused; 2],
    pub add_type: unsafe extern "C" fn(*mut Registrar, &TypeDesc, &mut TypeRef) -> Status,
    before_add_component: [Unused; 2],
    pub add_component: unsafe extern "C" fn(*mut Registrar, &ComponentDesc) -> Status,
    before_add_message: [Unused; 4],
    pub add_message: unsafe extern "C" fn(*mut Registrar, TypeRef) -> Status,
    before_add_archetype: [Unused; 2],
    pub add_archetype: unsafe extern "C" fn(*mut Registrar, &ArchetypeDesc) -> Status,
}

#[repr(C)]
pub struct World {
    pub api: &'static WorldApi,
}

#[repr(C)]
pub struct WorldApi {
    struct_size: u32,
    before_log: [Unused; 3],
    pub log: unsafe extern "C" fn(*mut World, u32, Actor, Text) -> Status,
}

#[repr(C)]
pub struct Field {
    pub struct_size: u32,
    pub of_type: TypeRef,
    pub name: Text,
    pub offset: u32,
}

#[repr(C)]
pub struct TypeDesc {
    pub struct_size: u32,
    pub kind: u32,
    pub name: Text,
    pub size: u32,
    pub alignment: u32,
    pub toolchain: u64,
    pub ops: *const ValueOps,
    pub container: *const ContainerOps,
    pub fields: *const Field,
    pub field_count: u32,
    pub field_stride: u32,
}

#[repr(C)]
pub struct ValueOps {
    struct_size: u32,
    construct: unsafe extern "C" fn(*mut c_void) -> Status,
    copy: unsafe extern "C" fn(*mut c_void, *const c_void) -> Status,
    move_from: unsafe extern "C" fn(*mut c_void, *mut c_void) -> Status,
    assign: unsafe extern "C" fn(*mut c_void, *const c_void) -> Status,
    destroy: unsafe extern "C" fn(*mut c_void),
}

impl ValueOps {
    pub fn of<T: Clone + Default>() -> Self {
        unsafe extern "C" fn construct<T: Default>(target: *mut c_void) -> Status {
            target.cast::<T>().write(T::default());
            OK
        }
        unsafe extern "C" fn copy<T: Clone>(target: *mut c_void, source: *const c_void) -> Status {
            target.cast::<T>().write((*source.cast::<T>()).clone());
            OK
        }
        unsafe extern "C" fn move_from<T: Default>(
            target: *mut c_void,
            source: *mut c_void,
        ) -> Status {
            target.cast::<T>().write(source.cast::<T>().replace(T::default()));
            OK
        }
        unsafe extern "C" fn assign<T: Clone>(
            target: *mut c_void,
            source: *const c_void,
        ) -> Status {
            *target.cast::<T>() = (*source.cast::<T>()).clone();
            OK
        }
        unsafe extern "C" fn destroy<T>(target: *mut c_void) {
            target.cast::<T>().drop_in_place();
        }
        Self {
            struct_size: size_of::<Self>() as u32,
            construct: construct::<T>,
            copy: copy::<T>,
            move_from: move_from::<T>,
            assign: assign::<T>,
            destroy: destroy::<T>,
        }
    }
}

#[repr(C)]
pub struct ContainerOps {
    struct_size: u32,
    count: unsafe extern "C" fn(*const Vec<u8>) -> usize,
    reset: unsafe extern "C" fn(*mut Vec<u8>, usize) -> Status,
    element: unsafe extern "C" fn(*mut Vec<u8>, usize) -> *mut u8,
}

impl ContainerOps {
    /// For a string that is a `Vec<u8>`. A `String` would not do, since the host takes any bytes.
    pub fn of_bytes() -> Self {
        unsafe extern "C" fn count(bytes: *const Vec<u8>) -> usize {
            (*bytes).len()
        }
        unsafe extern "C" fn reset(bytes: *mut Vec<u8>, count: usize) -> Status {
            *bytes = vec![0; count];
            OK
        }
        unsafe extern "C" fn element(bytes: *mut Vec<u8>, index: usize) -> *mut u8 {
            (*bytes).as_mut_ptr().add(index)
        }
        Self { struct_size: size_of::<Self>() as u32, count, reset, element }
    }
}

pub type Hook<Event> =
    Option<unsafe extern "C" fn(*mut World, Actor, *mut c_void, *const Event) -> Status>;

#[repr(C)]
pub struct ComponentDesc {
    pub struct_size: u32,
    pub of_type: TypeRef,
    pub before_update: [Unused; 6],
    pub update: *const TickHook,
    pub before_on_message: [Unused; 2],
    pub on_message: Hook<MessageEvent>,
    pub before_on_reloaded: [Unused; 11],
    pub on_reloaded: Hook<c_void>,
}

#[repr(C)]
pub struct TickHook {
    pub struct_size: u32,
    pub run: Option<unsafe extern "C" fn(*mut World, &Batch) -> Status>,
}

#[repr(C)]
pub struct Tick {
    struct_size: u32,
    dt: f32,
}

#[repr(C)]
pub struct Batch {
    struct_size: u32,
    first: u32,
    count: u32,
    tick: *const Tick,
    actors: *const Actor,
    values: *mut c_void,
    siblings: Unused,
    rows: *const u64,
    interrupt: Unused,
    dts: *const f32,
}

impl Batch {
    /// Calls `tick` with each value that is to run, and its seconds.
    ///
    /// # Safety
    /// `T` is the component that ticks.
    pub unsafe fn each<T>(&self, mut tick: impl FnMut(&mut T, f32)) {
        for row in self.first as usize..self.count as usize {
            if (*self.rows.add(row / 64) >> (row % 64)) & 1 != 0 {
                let dt = if self.dts.is_null() { (*self.tick).dt } else { *self.dts.add(row) };
                tick(&mut *self.values.cast::<T>().add(row), dt);
            }
        }
    }
}

#[repr(C)]
pub struct MessageEvent {
    struct_size: u32,
    pub of_type: u64,
    name: Text,
    pub payload: *const c_void,
}

#[repr(C)]
pub struct ArchetypeComponent {
    pub struct_size: u32,
    pub of_type: TypeRef,
    pub value: *const c_void,
}

#[repr(C)]
pub struct ArchetypeDesc {
    pub struct_size: u32,
    pub name: Text,
    pub components: *const ArchetypeComponent,
    pub component_count: u32,
    pub component_stride: u32,
}
