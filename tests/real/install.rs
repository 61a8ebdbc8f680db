use crate::support::served::Served;
use crate::support::{Table, has, project_file};

/// Runs cargo in a scratch folder, sharing the project's build folder so that dependencies are built once.
fn cargo(table: &Table, arguments: &[&str]) {
    let mut cargo = table.program(env!("CARGO"));
    let ran = Table::finish(
        cargo.args(arguments).env("CARGO_TARGET_DIR", project_file("target/install")),
        "",
    );
    assert_eq!(ran.code, 0, "{arguments:?}: {}", ran.err);
}

fn assert_it_serves_a_night(table: &Table, root: &str) {
    let binary = table.path(&format!("{root}/bin/rollbook"));
    let installed = || table.program(binary.to_str().unwrap());
    has(&Table::finish(installed().args(["demo", root]), "").out, "The audit found nothing wrong");
    assert!(table.path(&format!("{root}/the-winter-road/site/viewer.js")).is_file());

    let log = format!("{root}/night.rollbook");
    let start = format!("init Night --rules d20 --log {log}");
    assert_eq!(Table::finish(installed().args(start.split(' ')), "").code, 0);
    assert_eq!(
        Table::finish(installed().args(["player", "add", "Ana", "--log", &log]), "").code,
        0
    );
    let served = Served::by(installed(), &["--port", "0", "--log", &log]);
    let (gm, ana) = (served.seat("GM"), served.seat("Ana"));
    gm.ok("night start 2015-03-03");
    assert_eq!(ana.stirred("roll d20 --for luck", 1).status, 200);
    gm.ok("night end");
    has(&ana.get("/").text(), "luck");
    assert_eq!(gm.ok("audit")["ok"], true);
}

#[test]
#[ignore = "builds the program twice"]
fn it_installs_from_git_and_from_its_package() {
    let (table, manifest) = (Table::empty(), project_file("Cargo.toml"));
    let url = format!("file://{}", env!("CARGO_MANIFEST_DIR"));
    cargo(&table, &["install", "--locked", "--debug", "--git", &url, "--root", "from-git"]);
    assert_it_serves_a_night(&table, "from-git");

    cargo(
        &table,
        &[
            "package",
            "--locked",
            "--no-verify",
            "--allow-dirty",
            "--manifest-path",
            manifest.to_str().unwrap(),
        ],
    );
    let name = concat!("rollbook-", env!("CARGO_PKG_VERSION"));
    assert!(
        table
            .program("tar")
            .arg("xzf")
            .arg(project_file(&format!("target/install/package/{name}.crate")))
            .status()
            .unwrap()
            .success()
    );
    cargo(&table, &["install", "--locked", "--debug", "--path", name, "--root", "from-package"]);
    assert_it_serves_a_night(&table, "from-package");
}
