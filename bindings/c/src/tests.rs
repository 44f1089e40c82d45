//! What only Rust can test. The programs in `tests/` cover the rest from C and C#.

use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Mutex;

use tileloom::{Pack, World};

use crate::handles::{self, Handle, tl_free};
use crate::pointers::{Arena, Text};
use crate::status::{Status, call, tl_message};
use crate::{edits, stream, world};

#[test]
fn the_header_is_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (path, mut fresh) = (folder.join("include/tileloom.h"), Vec::new());
    bindings.write(&mut fresh);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let (kept, fresh) = (std::fs::read_to_string(path).unwrap(), String::from_utf8(fresh).unwrap());
    assert!(kept.lines().eq(fresh.lines()), "tileloom.h is stale; run this test again with UPDATE_HEADER=1");
}

fn new_world() -> Handle {
    let manifest = "format = 1\nid = 'lawn'\nversion = '1.0.0'\nlicense = 'MIT'\n\
        layers = [{ name = 'ground', tiles = [{ name = 'grass', sprite = '#68a357' }] }]";
    let rules = Pack::from_toml(manifest).unwrap().compile().unwrap();
    handles::insert(Mutex::new(World::builder(rules).build().unwrap()), Arena::default())
}

fn message() -> String {
    Text::from(tl_message()).read("message").ok().unwrap().to_owned()
}

/// A panic that left this function would end the process.
extern "C" fn panic_in(world: Handle) -> Status {
    call(|| world::with(world, |world| panic!("the seed\0is {}", world.seed())))
}

#[test]
fn a_panic_becomes_a_code_and_spoils_only_its_own_world() {
    let [spoilt, other] = [new_world(), new_world()];
    assert_eq!(panic_in(spoilt), Status::Panic);
    assert_eq!(message(), "tileloom has a bug: the seed\u{fffd}is 1");

    assert_eq!(edits::tl_world_undo(spoilt), Status::Panic);
    assert_eq!(message(), "an earlier call panicked in this world");
    assert_eq!(stream::tl_world_settle(other, Some(&mut MaybeUninit::uninit())), Status::Ok);
    assert_eq!([spoilt, other].map(|world| tl_free(world)), [Status::Ok; 2]);
}

#[test]
fn a_panic_without_words_or_in_freeing_becomes_a_code() {
    struct Faulty;
    impl handles::Object for Faulty {
        const KIND: &str = "a fault";
    }
    impl Drop for Faulty {
        fn drop(&mut self) {
            std::panic::panic_any(7);
        }
    }
    let handle = handles::insert(Faulty, Arena::default());
    assert_eq!(tl_free(handle), Status::Panic);
    assert_eq!(message(), "tileloom has a bug: it panicked");
    assert_eq!(tl_free(handle), Status::BadHandle);
}
