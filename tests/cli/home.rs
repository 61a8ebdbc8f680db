//! A home of several campaigns: its links, its backups, restoring, and the limits on strangers.

use crate::support::served::{Reply, Seat, Served};
use crate::support::{Table, eventually, has};
use serde_json::json;

fn serve(home: &Table) -> Served {
    Served::with(home, &["--port", "0", "--home", "."])
}

fn backups(home: &Table, folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(home.path(folder)).into_iter().flatten().flatten();
    let names = files.map(|file| file.file_name().into_string().unwrap());
    names.filter(|name| name.ends_with("-backup") && !name.starts_with("south")).collect()
}

/// The GM's seat that a reply leads to.
#[track_caller]
fn led_to(served: &Served, reply: Reply) -> Seat {
    served.seat_at(reply.json()["go"].as_str().unwrap_or_else(|| panic!("{}", reply.text())))
}

fn restore(seat: &Seat, query: &str, file: &[u8]) -> Reply {
    seat.request(&format!("/page/restore?{query}"), &[], Some(file))
}

#[test]
fn each_link_opens_its_own_campaign_only_and_one_browser_can_be_in_two() {
    let home = Table::home();
    home.write("broken.rollbook", "not a log");
    let served = serve(&home);
    let url = served.links["url"].as_str().unwrap();
    let campaigns = served.links["campaigns"].as_array().unwrap();
    let urls: Vec<_> = campaigns.iter().map(|own| own["url"].as_str().unwrap()).collect();
    assert_eq!(urls, [format!("{url}/c/north"), format!("{url}/c/south-road")]);
    let seats = [("North", "Ana"), ("South Road", "Ana"), ("North", "GM")];
    let [north, south, gm] = seats.map(|(title, name)| served.seat_in(title, name));
    assert_eq!(south.get("/api/status").json()["campaign"], "South Road");
    let owner = served.owner();
    for (key, place) in [(&north, &south), (&gm, &south), (&gm, &owner), (&owner, &gm)] {
        let mut stranger = place.clone();
        stranger.key = key.key.clone();
        assert_eq!([stranger.get("/").status, stranger.command("status").status], [401; 2]);
    }
    let list = owner.get("/").text();
    ["South Road", "2 players", "broken.rollbook"].iter().for_each(|words| has(&list, words));
    let browser = served.seat_at("/");
    let cookies = [&north, &south].map(|seat| {
        let joined = browser.get(&format!("{}/join/{}", seat.base, seat.key));
        assert_eq!(joined.header("location"), format!("{}/", seat.base));
        joined.header("set-cookie").split(';').next().unwrap().to_owned()
    });
    for (path, title) in [("/c/north/", "North"), ("/c/south-road/wiki/index.html", "South Road")] {
        has(&browser.request(path, &[("Cookie", &cookies.join("; "))], None).text(), title);
    }
    assert_eq!(browser.get("/c/north").header("location"), "/c/north/");
    assert_eq!(browser.get("/c/nowhere/").text(), browser.get("/c/north/wiki/").text());
    for path in ["close", "restore", "backups?folder=/tmp", "demo"] {
        assert_eq!(gm.post(&format!("/page/{path}"), json!({})).status, 403, "{path}");
    }
    home.ok("note Meanwhile --log north.rollbook");
    has(&north.get("/story").text(), "Meanwhile");
    home.refused("serve --home . --port 0", "another Rollbook is serving");
}

#[test]
fn the_owner_starts_campaigns_and_the_demo_and_all_links_outlive_a_restart() {
    let home = Table::empty();
    let served = serve(&home);
    let owner = served.owner();
    let init = || owner.post("/page/command", json!({ "line": "init Żółw --rules d20" }));
    let demo = || owner.post("/page/demo", json!({}));
    let seats = [init(), init(), demo(), demo()].map(|reply| led_to(&served, reply));
    assert!(seats[0].base != seats[1].base && seats[2].base == seats[3].base);
    seats[1].ok("player add Ana");
    assert_eq!(owner.post("/page/close", json!({})).status, 200);
    assert_eq!(served.exit_code(), Some(0));
    let again = serve(&home);
    assert_eq!(again.owner().key, owner.key);
    assert_eq!(again.seat_in("The Drowned Bell", "GM").key, seats[2].key);
    assert_eq!(again.links["campaigns"].as_array().unwrap().len(), 3);
}

#[test]
fn each_night_is_backed_up_and_the_older_ones_are_thinned() {
    let home = Table::home();
    let served = serve(&home);
    let gm = served.seat_in("North", "GM");
    eventually("a first backup", || backups(&home, "Backups").len() == 1);
    let mut seen = backups(&home, "Backups");
    for day in 1..=7 {
        gm.ok(&format!("night start 2015-03-0{day}"));
        gm.ok("night end");
        let new = || backups(&home, "Backups").into_iter().find(|name| !seen.contains(name));
        eventually("a backup", || new().is_some());
        seen.extend(new());
    }
    eventually("thinning", || backups(&home, "Backups").len() == 5);
    assert!(seen[3..].iter().all(|name| home.path("Backups").join(name).exists()));
    let choose = |folder: &str| {
        let query =
            form_urlencoded::Serializer::new(String::new()).append_pair("folder", folder).finish();
        served.owner().post(&format!("/page/backups?{query}"), json!({})).status
    };
    assert_eq!([choose("far"), choose(home.path("far").to_str().unwrap())], [400, 200]);
    eventually("a backup there", || backups(&home, "far").len() == 1);
    home.ok(&format!("restore far/{} --log back.db", backups(&home, "far")[0]));
    assert_eq!(home.ok("receipt --log back.db"), home.ok("receipt --log north.rollbook"));
}

#[test]
fn a_backup_that_fails_is_told_to_the_gm_and_play_goes_on() {
    let table =
        Table::new("generic", "player add Ana\nnight start\nnight end\nnight start 2015-03-10");
    table.write("disk", "a file is in the way");
    let served = Served::with(&table, &["--port", "0", "--backups", "disk/nightly"]);
    let (gm, ana) = (served.seat("GM"), served.seat("Ana"));
    eventually("a warning", || gm.get("/").text().contains("has no backup yet"));
    ana.ok("roll d6");
    assert!(!ana.get("/").text().contains("backup"));
    std::fs::remove_file(table.path("disk")).unwrap();
    eventually("a second try", || backups(&table, "disk/nightly").len() == 1);
}

#[test]
fn a_backup_is_previewed_and_then_takes_the_place_of_its_campaign() {
    let home = Table::home();
    let served = serve(&home);
    let (owner, gm, ana) =
        (served.owner(), served.seat_in("North", "GM"), served.seat_in("North", "Ana"));
    gm.ok("night start");
    gm.ok("night end");
    let backup = gm.get("/backup").bytes;
    gm.ok("note Later");
    let preview = restore(&owner, "preview", &backup).text();
    has(&preview, "North, in Swords of the Serpentine: 1 night, the last on 3 Mar 2015.");
    has(&preview, "which has 1 more action");
    assert_eq!(ana.get("/").status, 200);
    has(&restore(&owner, "preview", b"a shopping list").text(), "no campaign can be read");
    let restored = led_to(&served, restore(&owner, "", &backup));
    assert_eq!((&restored.base, ana.get("/").status, gm.get("/").status), (&gm.base, 401, 401));
    assert!(!restored.get("/story").text().contains("Later"));
    restored.ok("roll d6");
    assert_eq!(restored.ok("audit")["ok"], true);
    has(&home.ok("log --log north.replaced-1"), "Later");
}

#[test]
fn a_damaged_log_is_mended_from_its_backup_and_a_players_record_will_do_for_a_lost_one() {
    let home = Table::home();
    home.run_with("run - --log north.rollbook", "night start\nnote Kept\nnight end");
    let record = home.ok("export --log north.rollbook");
    let served = serve(&home);
    eventually("a backup", || backups(&home, "Backups").len() == 1);
    drop(served);
    home.write("north.rollbook", [7; 9_000]);
    let served = serve(&home);
    has(&served.owner().get("/").text(), "See what can be saved");
    has(
        &led_to(&served, restore(&served.owner(), "damaged=north", b"")).get("/story").text(),
        "Kept",
    );
    assert_eq!(std::fs::read(home.path("north.replaced-1")).unwrap(), [7; 9_000]);

    let elsewhere = Table::empty();
    let served = Served::start(&elsewhere);
    has(&restore(&served.seat("GM"), "preview", record.as_bytes()).text(), "lacks your secrets");
    assert_eq!(elsewhere.file_names(), [""; 0]);
    led_to(&served, restore(&served.seat("GM"), "", record.as_bytes())).ok("roll d6");
}

/// Elsewhere it would start the real browser.
#[cfg(target_os = "linux")]
#[test]
fn open_finds_the_documents_folder_and_a_second_finds_the_first() {
    let home = Table::empty();
    let open = || {
        let mut command = home.program(crate::support::BINARY);
        // No browser can be found, so none is started.
        command.env("HOME", home.path("")).env("PATH", "").env("BROWSER", "none");
        command.args(["open", "--json"]).stderr(std::process::Stdio::null());
        command
    };
    home.refused("open Documents/Rollbok", "there is no folder");
    let first = Served::running(open(), None);
    assert!(home.path("Documents/Rollbook").is_dir());
    let second = Table::finish(&mut open(), "");
    assert_eq!(
        (second.code, serde_json::from_str(&second.out).ok()),
        (0, Some(json!({ "owner": first.links["owner"] })))
    );
    has(&first.owner().get("/").text(), "Start a campaign");
}

#[test]
fn a_calendars_address_shows_the_nights_and_opens_nothing_else() {
    let table = Table::new("generic", "player add Ana\nnight plan 2015-03-10");
    let served = Served::start(&table);
    let address =
        table.json("invite Ana --calendar")["players"]["Ana"].as_str().unwrap().to_owned();
    has(&served.seat("Ana").get("/nights").text(), &address);
    let (anyone, path) = (served.seat_at("/"), &address[address.find("/calendar/").unwrap()..]);
    table.ok("night plan 2015-03-17");
    has(&anyone.get(path).text(), "DTSTART;VALUE=DATE:20150317");
    let as_a_link = served.seat_at(path.trim_end_matches(".ics"));
    assert_eq!(as_a_link.get("/api/status").status, 401);
    assert_eq!(anyone.get(&format!("/join/{}", as_a_link.key)).status, 401);
    table.ok("invite Ana --new");
    assert_eq!(anyone.get(path).status, 401);
}

#[test]
fn wrong_links_are_slowed_and_good_ones_are_not_even_as_a_chat_app_spoils_them() {
    let names: Vec<_> = (0..300).map(|n| format!("P{n}")).collect();
    let table = Table::new("generic", &format!("player add {}", names.join(" ")));
    let served = Served::start(&table);
    let anyone = served.seat_at("/");
    assert_eq!(anyone.get("/join/guess").status, 401);
    assert!((0..500).any(|_| anyone.get("/join/guess").status == 429));
    for key in names.iter().map(|name| served.seat(name).key) {
        let cut = key.strip_suffix(['-', '_']).map_or(format!("{key})."), String::from);
        has(anyone.get(&format!("/join/{cut}")).header("set-cookie"), &key);
    }
}

#[test]
fn a_players_uploads_stop_at_the_days_quota() {
    let table = Table::new("generic", "player add Ana Ben");
    let served = Served::start(&table);
    let junk = vec![0; 30 << 20];
    let upload =
        |name, bytes| served.seat(name).upload("picture add a.png", &[("a.png", bytes)]).status;
    assert_eq!([(); 8].map(|()| upload("Ana", &junk)), [400; 8]);
    assert_eq!(upload("Ana", &junk[..15 << 20]), 400);
    // It is refused unread, so only its length is sent.
    let mut socket = std::net::TcpStream::connect(("127.0.0.1", served.port)).unwrap();
    let head = format!(
        "POST /page/upload HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n",
        served.seat("Ana").key,
        junk.len()
    );
    std::io::Write::write_all(&mut socket, head.as_bytes()).unwrap();
    has(&std::io::read_to_string(socket).unwrap(), "429 Too Many Requests");
    assert_eq!(upload("Ben", &junk), 400);
}

#[test]
fn a_screens_news_comes_whole_with_its_receipts() {
    let table = Table::new("generic", "player add Ana\nnight start");
    let served = Served::start(&table);
    let ana = served.seat("Ana");
    assert_eq!(ana.get("/page/news?after=3").json(), json!({ "last": 3, "actions": [] }));
    table.script(&"roll d6\n".repeat(250));
    let first = ana.get("/page/news?after=3").json();
    let actions = first["actions"].as_array().unwrap();
    assert_eq!(
        (&first["last"], actions.len(), &actions[0]["action"]),
        (&json!(253), 200, &json!(4))
    );
    assert!(actions.iter().all(|action| action["receipt"].as_str().unwrap().contains('~')));
}

#[test]
fn the_gm_downloads_the_same_site_as_the_shell_writes() {
    let table =
        Table::new("generic", "player add Ana\nwrite Quay --kind place --text \"Wet. %%zqx%%\"");
    table.ok("wiki --format html --out site");
    let served = Served::start(&table);
    assert_eq!(served.seat("Ana").get("/site.zip").status, 403);
    let bytes = std::io::Cursor::new(served.seat("GM").get("/site.zip").bytes);
    let mut zip = zip::ZipArchive::new(bytes).unwrap();
    assert_eq!(zip.len() + 1, std::fs::read_dir(table.path("site")).unwrap().count());
    for name in ["index.html", "page-quay.html", "search-index.js"] {
        let text = std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
        assert!(text == table.read(&format!("site/{name}")) && !text.contains("zqx"), "{name}");
    }
}

#[test]
fn what_is_prepared_between_nights_is_backed_up_and_a_lost_log_is_offered_back() {
    let home = Table::home();
    home.run_with("run - --log north.rollbook", "night start\nnight end");
    let mut seen = Vec::new();
    for line in ["bestiary add Imp health=1", "bestiary add Roc health=9"] {
        home.ok(&format!("{line} --log north.rollbook"));
        let _served = serve(&home);
        eventually(
            "one newer backup",
            || matches!(&backups(&home, "Backups")[..], [one] if !seen.contains(one)),
        );
        seen = backups(&home, "Backups");
    }
    std::fs::remove_file(home.path("north.rollbook")).unwrap();
    let served = serve(&home);
    has(
        &served.owner().get("/").text(),
        "no longer in the folder, but it has a backup from 3 Mar 2015",
    );
    let gm = led_to(&served, restore(&served.owner(), &format!("backup={}", seen[0]), b""));
    has(&gm.get("/prepare").text(), "Roc");
}

#[test]
fn damage_that_only_a_command_meets_is_shown_and_salvaged_with_the_open_night() {
    let home = Table::home();
    home.run_with("run - --log north.rollbook", "night start\nroll d6 --for tonight");
    drop(serve(&home));
    let db = rusqlite::Connection::open(home.path("north.rollbook")).unwrap();
    let query = "SELECT rootpage FROM sqlite_schema WHERE type = 'index' AND sql LIKE '%nonce%'";
    let page: u32 = db.query_row(query, [], |row| row.get(0)).unwrap();
    let mut bytes = std::fs::read(home.path("north.rollbook")).unwrap();
    bytes[(page as usize - 1) * 4096..][..4096].fill(0);
    home.write("north.rollbook", bytes);
    let served = serve(&home);
    let (owner, gm) = (served.owner(), served.seat_in("North", "GM"));
    assert_eq!(served.seat_in("North", "Ana").stirred("roll d6", 1).status, 500);
    has(&gm.get("/").text(), "file is damaged");
    has(&owner.get("/").text(), "See what can be saved");
    let gm = led_to(&served, restore(&owner, "damaged=north", b""));
    has(&gm.get("/story").text(), "tonight");
    assert_eq!(gm.stirred("roll d6", 2).status, 200);
}

#[test]
fn a_log_that_is_removed_in_mid_night_comes_back_with_that_night() {
    for is_restarted in [false, true] {
        let home = Table::home();
        home.run_with("run - --log north.rollbook", "night start 2015-01-06\nnight end");
        let mut served = serve(&home);
        eventually("a backup", || !backups(&home, "Backups").is_empty());
        let gm = served.seat_in("North", "GM");
        gm.ok("night start 2015-01-13");
        gm.ok("roll d6 --for tonight");
        std::fs::remove_file(home.path("north.rollbook")).unwrap();
        let hers = served.seat_in("North", "Ana").post("/page/form", json!({ "command": "roll" }));
        assert!(hers.status == 500 && !hers.text().contains("north.rollbook"), "{}", hers.text());
        has(&served.owner().get("/").text(), "moved or removed");
        let preview = restore(&served.owner(), "preview&damaged=north", b"").text();
        assert!(preview.contains("2 nights") && !preview.contains("another name"), "{preview}");
        if is_restarted {
            drop(served);
            served = serve(&home);
        }
        let list = served.owner().get("/").text();
        let button = list.split("data-restore=\"").nth(1).unwrap().split('"').next().unwrap();
        let gm = led_to(&served, restore(&served.owner(), button, b""));
        has(&gm.get("/story").text(), "tonight");
    }
}
