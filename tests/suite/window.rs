//! The real window, on a private Xvfb, driven by xdotool. Its title tells where the flight is.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::support::{HEADER, command, difference, eventually, gpu, or_skip, run};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    display: String,
    scale_factor: Option<&'static str>,
    _server: Running,
}

impl Desktop {
    fn start() -> Result<Self, String> {
        Command::new("xdotool").arg("version").output().map_err(|error| format!("no xdotool: {error}"))?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -noreset -nolisten tcp -screen 0 1000x800x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Running(xvfb.spawn().map_err(|error| format!("no Xvfb: {error}"))?);
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().ok_or("Xvfb did not start")?;
        Ok(Self { display: format!(":{}", number.unwrap()), scale_factor: None, _server: server })
    }

    fn xdotool(&self, arguments: &str) -> String {
        run(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display)).1.trim().to_owned()
    }
}

#[derive(Debug)]
struct Title {
    preset: String,
    seed: String,
    at: [i64; 2],
    zoom: f64,
    theme: String,
    /// Such as `pins 3` or `walking`.
    states: Vec<String>,
}

struct Viewer<'a> {
    desktop: &'a Desktop,
    window: String,
    folder: &'a Path,
    screenshots: u32,
}

impl<'a> Viewer<'a> {
    /// What it prints goes to `out.txt`.
    fn open(desktop: &'a Desktop, folder: &'a Path, options: &str) -> (Running, Self) {
        let out = std::fs::File::create(folder.join("out.txt")).unwrap();
        let mut fly = command(folder, &format!("fly {options}"));
        fly.env("DISPLAY", &desktop.display).envs(desktop.scale_factor.map(|scale| ("WINIT_X11_SCALE_FACTOR", scale)));
        let mut process = Running(fly.stdout(out).spawn().unwrap());
        let window = eventually("the window", || {
            assert!(process.0.try_wait().unwrap().is_none(), "the viewer ended early");
            Some(desktop.xdotool("search --onlyvisible --name ^tileloom")).filter(|id| !id.is_empty())
        });
        desktop.xdotool(&format!("windowfocus --sync {window}"));
        (process, Self { desktop, window, folder, screenshots: 0 })
    }

    fn title(&self) -> Option<Title> {
        let text = self.desktop.xdotool(&format!("getwindowname {}", self.window));
        let ["tileloom overworld", preset, seed, at, zoom, theme, ref states @ ..] =
            text.split(" | ").collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let ((x, y), (number, unit)) = (at.split_once(',')?, zoom.split_once(' ')?);
        let zoom = number.parse::<f64>().ok()?.powi(if unit == "px/cell" { 1 } else { -1 });
        Some(Title {
            preset: preset.into(),
            seed: seed.strip_prefix("seed ")?.into(),
            at: [x.parse().ok()?, y.parse().ok()?],
            zoom,
            theme: theme.into(),
            states: states.iter().map(|state| state.to_string()).collect(),
        })
    }

    /// Sends input, and waits for its effect.
    fn act(&self, input: &str, done: impl Fn(&Title) -> bool) -> Title {
        self.desktop.xdotool(input);
        eventually(input, || self.title().filter(&done))
    }

    fn hold(&self, key: &str, done: impl Fn(&Title) -> bool) {
        self.act(&format!("keydown {key}"), done);
        self.desktop.xdotool(&format!("keyup {key}"));
    }

    /// As a file manager would, by the XDND protocol.
    fn drop_file(&self, path: &Path) {
        use x11rb::connection::Connection;
        use x11rb::protocol::Event;
        use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask, SelectionNotifyEvent};
        use x11rb::protocol::xproto::{PropMode, SELECTION_NOTIFY_EVENT, WindowClass};
        use x11rb::wrapper::ConnectionExt as _;

        let (x, screen) = x11rb::connect(Some(&self.desktop.display)).unwrap();
        let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, target) = (x.generate_id().unwrap(), self.window.parse().unwrap());
        let root = x.setup().roots[screen].root;
        x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), 0_u32).unwrap();
        let send = |name: &str, [a, b]: [u32; 2]| {
            let message = ClientMessageEvent::new(32, target, atom(name), [source, a, b, 0, 0]);
            x.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        };
        send("XdndEnter", [5 << 24, atom("text/uri-list")]);
        send("XdndPosition", [0, 0]);
        let asked = eventually("the request for the file", || match x.poll_for_event().unwrap()? {
            Event::SelectionRequest(asked) => Some(asked),
            _ => None,
        });
        let list = format!("file://{}\r\n", path.display());
        x.change_property8(PropMode::REPLACE, target, asked.property, asked.target, list.as_bytes()).unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: asked.time,
            requestor: target,
            selection: asked.selection,
            target: asked.target,
            property: asked.property,
        };
        x.send_event(false, target, EventMask::NO_EVENT, answer).unwrap();
        send("XdndDrop", [0, 0]);
        let is_finished = |event| matches!(event, Event::ClientMessage(own) if own.type_ == atom("XdndFinished"));
        eventually("the end of the drop", || is_finished(x.poll_for_event().unwrap()?).then_some(()));
    }

    fn screenshot(&mut self) -> image::RgbImage {
        self.desktop.xdotool("key F12");
        self.screenshots += 1;
        let path = self.folder.join(format!("tileloom-{}.png", self.screenshots));
        eventually("a screenshot", || image::open(&path).ok()).into_rgb8()
    }
}

#[test]
fn fly_zoom_switch_preset_resize_and_quit() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = tempfile::tempdir().unwrap();
    let view = "--solver gpu --size 640x480 --zoom 16 --at 5,-9";
    let (mut process, mut viewer) = Viewer::open(&desktop, folder.path(), view);
    let window = viewer.window.clone();
    viewer.act(&format!("mousemove --window {window} 500 240"), |title| title.at == [5, -9]);

    // Once it has streamed in, the window shows what `--screenshot` does, but for the water's motion.
    viewer.act("key 3", |title| title.preset == "forest");
    viewer.act("key t", |title| title.theme == "autumn");
    let becomes = |viewer: &mut Viewer, options: &str| {
        let arguments = format!("fly {view} --preset forest --theme autumn {options} --screenshot still.png");
        assert_eq!(run(&mut command(folder.path(), &arguments)).0, 0);
        let still = image::open(folder.path().join("still.png")).unwrap().into_rgb8();
        eventually("the tiles", || (difference(&viewer.screenshot(), &still) < 0.5).then_some(()));
    };
    becomes(&mut viewer, "");
    // Dragging the slider past its start clears the forest.
    desktop.xdotool(&format!(
        "mousemove --window {window} 128 203 sleep 0.5 mousedown 1 sleep 1 mousemove_relative -- -100 0 sleep 1 mouseup 1 \
        sleep 0.5 mousemove --window {window} 500 240"
    ));
    becomes(&mut viewer, "--set vegetation=0");

    viewer.hold("d", |title| title.at[0] > 40);
    viewer.hold("Up", |title| title.at[1] < -40);
    viewer.act("click 4", |title| title.zoom > 18.0);
    viewer.hold("q", |title| title.zoom < 0.5);
    viewer.hold("e", |title| title.zoom > 4.0);
    let before = viewer.act("key 2", |title| title.preset == "archipelago");
    viewer.act("mousedown 1 sleep 0.3 mousemove_relative -- 0 -200 sleep 0.3 mouseup 1", |title| {
        title.at[1] > before.at[1]
    });
    viewer.act("key r", |title| title.seed != "1");

    // Typing in the seed's field is not flying: the 1 and the s do nothing else.
    let field = format!("mousemove --window {window} 170 140 sleep 0.5 click 1 sleep 1 key ctrl+a key 1 s key Return");
    assert_eq!(viewer.act(&field, |title| title.seed == "1s").preset, "archipelago");

    desktop.xdotool(&format!("windowsize --sync {window} 801 333"));
    eventually("the new size", || (viewer.screenshot().dimensions() == (801, 333)).then_some(()));
    desktop.xdotool("key Escape");
    assert!(eventually("the end", || process.0.try_wait().unwrap()).success());
}

#[test]
fn pin_save_restart_and_find_the_pin_then_walk_into_it() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let pins = |name: &str| {
        Vec::from_iter(
            folder.read(name).lines().filter(|line| line.contains("tile =")).map(|line| line.trim().to_owned()),
        )
    };
    let pin_at = |x| format!("{{ at = [{x}, 0], layer = \"relief\", tile = \"water\" }},");
    // The cell 0,0 starts at 450,240.
    let click = |viewer: &Viewer, x: i32, button| {
        format!("mousemove --window {} {} 250 sleep 0.3 click {button}", viewer.window, 460 + 20 * x)
    };
    let view = "--world my.world --size 900x480";

    let (mut process, mut viewer) =
        Viewer::open(&desktop, folder.root(), &format!("{view} --solver gpu --preset desert --seed 4"));
    viewer.act("key p", |title| title.states == ["editing"]);
    viewer.act(&click(&viewer, 4, 1), |title| title.states == ["pins 1", "unsaved", "editing"]);
    let drag = format!(
        "mousemove --window {} 415 350 sleep 0.3 mousedown 1 mousemove_relative 100 0 sleep 0.3 mouseup 1",
        viewer.window
    );
    viewer.act(&drag, |title| title.states[0] == "pins 7");
    viewer.act("key ctrl+z", |title| title.states[0] == "pins 1");
    viewer.act("key ctrl+s", |title| title.states == ["pins 1", "editing"] && title.at == [0, 0]);
    assert_eq!(pins("my.world"), [pin_at(4)]);
    let is_water = |picture: image::RgbImage| picture[(540, 250)][2] > picture[(540, 250)][0].saturating_add(40);
    eventually("the water", || is_water(viewer.screenshot()).then_some(()));
    desktop.xdotool("key Escape");
    assert!(eventually("the end", || process.0.try_wait().unwrap()).success());

    let screenshots = viewer.screenshots;
    let (mut process, mut viewer) = Viewer::open(&desktop, folder.root(), &format!("{view} --solver cpu"));
    viewer.screenshots = screenshots;
    let title = viewer.act("key g key h key n key period", |title| title.states == ["pins 1"]);
    assert_eq!((&*title.preset, &*title.seed), ("desert", "4"));
    eventually("the water", || is_water(viewer.screenshot()).then_some(()));
    viewer.act("key g key p", |title| title.states == ["pins 1", "editing"]);
    viewer.act(&click(&viewer, -9, 1), |title| title.states[0] == "pins 2");
    viewer.act(&click(&viewer, -9, 3), |title| title.states[0] == "pins 1");
    viewer.act(&click(&viewer, -6, 1), |title| title.states[0] == "pins 2");

    // The pond's rim is at x = 3.
    viewer.act("key p key Tab", |title| title.states.last().is_some_and(|state| state == "walking"));
    viewer.act("keydown d", |title| title.at == [2, 0]);
    assert_eq!(viewer.act("sleep 2 keyup d key t", |title| title.theme == "autumn").at, [2, 0]);

    // Even a signal saves first.
    assert_eq!(run(Command::new("sh").args(["-c", &format!("kill {}", process.0.id())])).0, 0);
    eventually("the end", || process.0.try_wait().unwrap());
    assert_eq!(pins("my.world"), [pin_at(-6), pin_at(4)]);
}

#[test]
fn two_clicks_lay_a_route_and_a_key_leads_from_village_to_village() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let (_process, viewer) = Viewer::open(&desktop, folder.root(), "--world my.world --size 900x600 --solver cpu");
    let click =
        |x: i32, button| format!("mousemove --window {} {} 310 sleep 0.3 click {button}", viewer.window, 460 + 20 * x);
    viewer.act("key p key l", |title| title.states == ["editing"]);
    viewer.act(&format!("{} {}", click(-5, 1), click(6, 1)), |title| title.states == ["unsaved", "editing"]);
    viewer.act("key ctrl+s", |title| title.states == ["editing"]);
    assert!(folder.read("my.world").contains("{ from = [-5, 0], to = [6, 0], as = \"road\" }"));
    viewer.act(&click(6, 3), |title| title.states == ["unsaved", "editing"]);
    viewer.act("key ctrl+s", |title| title.states == ["editing"]);
    assert!(!folder.read("my.world").contains("routes"));

    let mut world = crate::support::small(&crate::support::overworld()).build().unwrap();
    let mut visited = vec![[0, 0]];
    for _ in 0..3 {
        let [x, y] = viewer.act("key j", |title| !visited.contains(&title.at)).at;
        let map = world.generate(crate::support::square(x - 12, y - 12, 24)).unwrap();
        assert!(
            map.region().cells().any(|cell| map.tile(cell).unwrap().tags().any(|tag| tag == "building")),
            "no village at {x},{y}"
        );
        visited.push([x, y]);
    }
}

#[test]
fn a_changed_pack_is_reloaded_and_a_broken_one_keeps_the_last_good_world() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let write = |sprite: &str| {
        folder.write(
            "pack/pack.toml",
            format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 't', sprite = '{sprite}' }}] }}]"),
        )
    };
    let paint =
        |color| image::RgbImage::from_pixel(32, 32, image::Rgb(color)).save(folder.path("pack/new.png")).unwrap();
    let shows = |viewer: &mut Viewer, color| {
        eventually("the colour", || (viewer.screenshot()[(9, 9)].0 == color).then_some(()))
    };
    let says = |text| eventually(text, || folder.read("out.txt").contains(text).then_some(()));
    write("#c80000");
    let (_process, mut viewer) = Viewer::open(&desktop, folder.root(), "pack --solver cpu --size 320x240");
    shows(&mut viewer, [200, 0, 0]);
    write("#00c800");
    shows(&mut viewer, [0, 200, 0]);
    for (sprite, message) in
        [("#nonsense", "pack.toml:5: `#nonsense` is not a colour"), ("new.png", "cannot read `new.png`")]
    {
        write(sprite);
        says(message);
        shows(&mut viewer, [0, 200, 0]);
    }
    for color in [[0, 0, 200], [90, 90, 0]] {
        paint(color);
        shows(&mut viewer, color);
    }
}

#[test]
fn with_a_display_but_no_adapter_a_bare_run_writes_a_picture() {
    let Some(desktop) = or_skip(Desktop::start()) else { return };
    let folder = tempfile::tempdir().unwrap();
    let (status, _, err) =
        run(command(folder.path(), "").env("DISPLAY", &desktop.display).env("WGPU_ADAPTER_NAME", "no such adapter"));
    assert!(status == 0 && err.contains("no GPU adapter") && folder.path().join("tileloom-1.png").exists(), "{err}");
}

#[test]
fn the_window_outlives_its_device_its_surface_and_any_size_with_all_edits() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let view = "--world my.world --solver gpu --size 640x320";
    let (mut process, mut viewer) = Viewer::open(&desktop, folder.root(), &format!("{view} --preset desert --seed 4"));
    let window = viewer.window.clone();
    viewer.act("key p", |title| title.states == ["editing"]);
    // Between the two panels.
    viewer.act(&format!("mousemove --window {window} 330 250 sleep 0.3 click 1"), |title| title.states[0] == "pins 1");
    viewer.act("key p key ctrl+s", |title| title.states == ["pins 1"]);
    assert_eq!(run(&mut command(folder.root(), &format!("fly {view} --screenshot still.png"))).0, 0);
    let still = image::open(folder.path("still.png")).unwrap().into_rgb8();
    let is_as_before = |viewer: &mut Viewer| {
        let is_same = |now: image::RgbImage| now.dimensions() == still.dimensions() && difference(&now, &still) < 0.1;
        eventually("the same world", || is_same(viewer.screenshot()).then_some(()))
    };

    let faults = [("F9", "the GPU was lost", 1), ("F10", "a new surface", 1), ("F9", "the GPU was lost", 2)];
    for (key, message, times) in faults {
        desktop.xdotool(&format!("key g key {key} key g"));
        eventually(message, || (folder.read("out.txt").matches(message).count() == times).then_some(()));
        is_as_before(&mut viewer);
    }
    for change in [
        "windowsize --sync W 1 1 sleep 1 windowsize --sync W 640 320",
        "windowunmap --sync W sleep 1 windowmap --sync W",
    ] {
        desktop.xdotool(&format!("{change} windowfocus --sync W").replace('W', &window));
        is_as_before(&mut viewer);
    }
    // The history of edits is still there too.
    viewer.act("key ctrl+z", |title| title.states == ["unsaved"]);
    desktop.xdotool("key Escape");
    assert!(eventually("the end", || process.0.try_wait().unwrap()).success());
}

#[test]
fn the_hud_follows_a_change_of_scale_factor() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let set_dpi = |dpi: u32| folder.write("settings", format!("Xft/DPI {}\n", dpi * 1024));
    set_dpi(96);
    let mut daemon = Command::new("xsettingsd");
    daemon.arg("-c").arg(folder.path("settings")).env("DISPLAY", &desktop.display).stderr(Stdio::piped());
    let Some(mut daemon) = or_skip(daemon.spawn().map(Running).map_err(|error| format!("no xsettingsd: {error}")))
    else {
        return;
    };
    let mut log = BufReader::new(daemon.0.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("Took ownership")));
    let (_process, mut viewer) = Viewer::open(&desktop, folder.root(), "--solver cpu --size 400x300");
    assert_eq!(viewer.screenshot().dimensions(), (400, 300));

    set_dpi(192);
    assert_eq!(run(Command::new("sh").args(["-c", &format!("kill -HUP {}", daemon.0.id())])).0, 0);
    eventually("twice the size", || (viewer.screenshot().dimensions() == (800, 600)).then_some(()));
    // The second preset's button, which lies beyond the panel at its first scale.
    let click = format!("mousemove --window {} 303 100 mousemove_relative 1 0 sleep 0.5 click 1", viewer.window);
    let choose_preset = || {
        eventually("the preset", || {
            desktop.xdotool(&click);
            viewer.title().filter(|title| title.preset == "archipelago" && title.zoom == 20.0)
        })
    };
    choose_preset();

    viewer.act("key 1 key g key F9 key g", |title| title.preset == "continents");
    eventually("the new device", || folder.read("out.txt").contains("the GPU was lost").then_some(()));
    choose_preset();
}

#[test]
fn on_a_dense_screen_the_window_opens_at_full_size() {
    let Some(mut desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    desktop.scale_factor = Some("2");
    for (option, zoom) in [("", 40.0), ("--zoom 12", 12.0)] {
        let folder = crate::fixtures::Folder::new();
        let (_process, mut viewer) =
            Viewer::open(&desktop, folder.root(), &format!("--solver cpu --size 200x150 {option}"));
        assert_eq!(viewer.screenshot().dimensions(), (400, 300));
        assert_eq!(eventually("the title", || viewer.title()).zoom, zoom);
    }
}

#[test]
fn plain_has_no_key_in_a_pack_with_presets_of_its_own() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let (_process, viewer) = Viewer::open(&desktop, folder.root(), "--solver cpu --size 200x150");
    assert_eq!(viewer.act("key 7 key 8 key t", |title| title.theme == "autumn").preset, "highlands");
}

#[test]
fn a_screenshot_holds_no_image_from_outside_the_pack() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    folder.paint("private/a.png", [1, 2, 3]);
    let layers = "layers = [{ name = 'l', tiles = [{ name = 't', sprite = '../private/a.png' }] }]";
    folder.write("pack/pack.toml", format!("{HEADER}cell_pixels = 8\n{layers}"));
    let (process, _) = Viewer::open(&desktop, folder.root(), "pack --solver cpu --size 64x64");
    desktop.xdotool("key F12");
    eventually("the refusal", || folder.read("out.txt").contains("--allow-read").then_some(()));
    assert!(!folder.path("tileloom-1.png").exists());
    drop(process);
    eventually("the end", || desktop.xdotool("search --name ^tileloom").is_empty().then_some(()));
    let (_process, mut viewer) =
        Viewer::open(&desktop, folder.root(), "pack --solver cpu --size 64x64 --allow-read private");
    eventually("the colour", || (viewer.screenshot()[(9, 9)].0 == [1, 2, 3]).then_some(()));
}

#[test]
fn a_dropped_file_is_opened_and_watched_and_a_bad_one_leaves_the_world() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let (_process, viewer) = Viewer::open(&desktop, folder.root(), "--solver cpu --size 320x240 --at 500,500");
    let has_said = |words: &str| eventually(words, || folder.read("out.txt").contains(words).then_some(()));
    eventually("the world", || viewer.title());
    viewer.drop_file(&folder.write("notes.txt", "no map"));
    has_said("notes.txt");
    eventually("the same world", || viewer.title().filter(|title| title.at == [500, 500]));

    viewer.drop_file(&folder.tsx("tiles.tsx", &crate::fixtures::land(), ""));
    let title = || desktop.xdotool(&format!("getwindowname {}", viewer.window));
    eventually("the tileset's world", || {
        Some(title()).filter(|own| own.starts_with("tileloom test") && own.contains("| 0,0 |"))
    });
    eventually("a reload", || {
        folder.write("tiles.tsx", folder.read("tiles.tsx") + "\n");
        std::thread::sleep(std::time::Duration::from_secs(2));
        folder.read("out.txt").contains("reloaded test").then_some(())
    });
}

#[test]
fn v_stands_the_world_up_where_it_can_be_turned_edited_reloaded_and_walked() {
    let Some(desktop) = gpu().and_then(|_| or_skip(Desktop::start())) else { return };
    let folder = crate::fixtures::Folder::new();
    let write = |color: &str| {
        let wall = "{ name = 'wall', weight = 0, sprite = '#202020', gameplay.solid = true }";
        let tiles = format!("[{{ name = 't', sprite = '{color}' }}, {wall}]");
        folder.write("pack/pack.toml", format!("{HEADER}layers = [{{ name = 'l', tiles = {tiles} }}]"))
    };
    write("#c80000");
    let (mut process, mut viewer) =
        Viewer::open(&desktop, folder.root(), "pack --world my.world --size 560x120 --at 5,-9");
    let window = viewer.window.clone();
    let title = || desktop.xdotool(&format!("getwindowname {window}"));
    let act = |input: &str, words: &str| {
        desktop.xdotool(&input.replace('W', &window));
        eventually(words, || title().contains(words).then_some(()));
    };
    // The sky is at the top, and the land has this channel's colour at the bottom.
    let mut shows = |channel: usize| {
        let is_mostly = |pixel: image::Rgb<u8>, channel: usize| pixel.0.iter().max() == Some(&pixel[channel]);
        eventually("the horizon", || {
            Some(viewer.screenshot()).filter(|own| is_mostly(own[(9, 0)], 2) && is_mostly(own[(9, 119)], channel))
        });
    };
    act("key v", "5,-9 | heading 0, tilt 60");

    // The wall is pinned just north of the middle, between the panels. A right drag unpins nothing.
    act("key p mousemove --window W 290 48 sleep 0.5 click 1", "pins 1");
    act("mousedown 3 mousemove_relative -- 0 -40 sleep 0.3 mouseup 3", "tilt 69");
    act("key ctrl+s key p keydown Up", "tilt 88");
    act("keyup Up", "pins 1");
    assert!(folder.read("my.world").contains("at = [5, -11]"), "{}", folder.read("my.world"));
    shows(0);
    write("#00c800");
    shows(1);
    desktop.xdotool("key g key F9 key g");
    eventually("the new device", || folder.read("out.txt").contains("the GPU was lost").then_some(()));
    shows(1);

    act("key Tab", "walking");
    act("keydown w", "5,-10 |");
    act("sleep 2 keyup w key t", "5,-10 | heading 0,");
    desktop.xdotool("mousemove_relative 50 0");
    eventually("a look to the side", || (!title().contains("heading 0,")).then_some(()));
    // The first Esc only ends the walk.
    act("key Escape key v", "px/cell");
    desktop.xdotool("key Escape");
    assert!(eventually("the end", || process.0.try_wait().unwrap()).success());
}
