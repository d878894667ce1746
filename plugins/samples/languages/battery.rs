//! battery.cpp in Rust, with no crate:
//!
//!     rustc --edition 2021 --crate-type cdylib -C panic=abort battery.rs -o battery.so
//!
//! No panic may unwind into the host. On Linux its abort suspends the plugin, as any crash does.
mod graft;

use graft::{blank, id, text, Actor, Registrar, Status, TypeDesc, TypeRef, World, OK};
use std::ffi::c_void;
use std::mem::{align_of, size_of};

#[repr(C)]
struct Recharge {
    amount: f32,
}

// The compiler chooses the order of the fields, and the description says what it chose.
#[derive(Clone)]
struct Battery {
    charge: f32,
    recharges: i32,
    label: Vec<u8>,
}

impl Default for Battery {
    fn default() -> Self {
        Self { charge: 100.0, recharges: 0, label: Vec::new() }
    }
}

unsafe extern "C" fn update(_: *mut World, batch: &graft::Batch) -> Status {
    batch.each(|battery: &mut Battery, dt| battery.charge -= dt);
    OK
}

unsafe extern "C" fn on_message(
    _: *mut World,
    _: Actor,
    value: *mut c_void,
    event: *const graft::MessageEvent,
) -> Status {
    if (*event).of_type == id("battery.Recharge") {
        let battery = &mut *value.cast::<Battery>();
        battery.charge += (*(*event).payload.cast::<Recharge>()).amount;
        battery.recharges += 1;
    }
    OK
}

unsafe extern "C" fn on_reloaded(
    world: *mut World,
    actor: Actor,
    value: *mut c_void,
    _: *const c_void,
) -> Status {
    let line = format!("Rust has {}", String::from_utf8_lossy(&(*value.cast::<Battery>()).label));
    ((*world).api.log)(world, graft::LOG_INFO, actor, text(&line))
}

// The description. The first call that fails refuses the plugin, so none needs a check.

unsafe fn add_type<T>(
    registrar: *mut Registrar,
    fields: &[graft::Field],
    desc: TypeDesc,
) -> TypeRef {
    let desc = TypeDesc {
        size: size_of::<T>() as u32,
        alignment: align_of::<T>() as u32,
        fields: fields.as_ptr(),
        field_count: fields.len() as u32,
        field_stride: size_of::<graft::Field>() as u32,
        ..desc
    };
    let mut added = 0;
    ((*registrar).api.add_type)(registrar, &desc, &mut added);
    added
}

unsafe fn field<T, Part>(name: &str, of_type: TypeRef, whole: &T, part: &Part) -> graft::Field {
    let offset = part as *const Part as usize - whole as *const T as usize;
    graft::Field { of_type, name: text(name), offset: offset as u32, ..blank() }
}

unsafe fn add_battery(registrar: *mut Registrar) -> TypeRef {
    let access = graft::ContainerOps::of_bytes();
    // Rust promises no layout for a Vec, so the tag says where this compiler keeps the three words.
    let mut probe: Vec<u8> = Vec::with_capacity(2);
    probe.push(0);
    let words = *(&probe as *const Vec<u8>).cast::<[usize; 3]>();
    let toolchain = id(&format!("Rust Vec {:?}", words.map(|word| word.min(3))));
    let string = TypeDesc { kind: graft::KIND_STRING, toolchain, container: &access, ..blank() };
    let string = add_type::<Vec<u8>>(registrar, &[], string);
    let any = Battery::default();
    let fields = [
        field("charge", graft::TYPE_FLOAT, &any, &any.charge),
        field("recharges", graft::TYPE_INT32, &any, &any.recharges),
        field("label", string, &any, &any.label),
    ];
    let ops = graft::ValueOps::of::<Battery>();
    add_type::<Battery>(
        registrar,
        &fields,
        TypeDesc { name: text("battery.Battery"), ops: &ops, ..blank() },
    )
}

unsafe extern "C" fn describe(registrar: *mut Registrar, _: *mut c_void) -> Status {
    let api = (*registrar).api;
    let any = Recharge { amount: 0.0 };
    let amount = field("amount", graft::TYPE_FLOAT, &any, &any.amount);
    let recharge = TypeDesc { name: text("battery.Recharge"), ..blank() };
    (api.add_message)(registrar, add_type::<Recharge>(registrar, &[amount], recharge));

    let tick = graft::TickHook { run: Some(update), ..blank() };
    let battery = graft::ComponentDesc {
        of_type: add_battery(registrar),
        update: &tick,
        on_message: Some(on_message),
        on_reloaded: Some(on_reloaded),
        ..blank()
    };
    (api.add_component)(registrar, &battery);

    let member = graft::ArchetypeComponent { of_type: battery.of_type, ..blank() };
    let torch = graft::ArchetypeDesc {
        name: text("battery.Torch"),
        components: &member,
        component_count: 1,
        ..blank()
    };
    (api.add_archetype)(registrar, &torch)
}

#[export_name = "graftPluginEntry"]
pub extern "C" fn entry() -> &'static graft::Plugin {
    static PLUGIN: graft::Plugin = graft::Plugin {
        struct_size: size_of::<graft::Plugin>() as u32,
        abi_version: graft::ABI_VERSION,
        name: text("battery"),
        version: text("1.0"),
        describe,
        user_data: 0,
    };
    &PLUGIN
}
