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

fn assert_demo_runs(table: &Table, root: &str) {
    let ran = Table::finish(
        table
            .program(table.path(&format!("{root}/bin/rollbook")).to_str().unwrap())
            .args(["demo", root]),
        "",
    );
    assert_eq!(ran.code, 0, "{}", ran.err);
    has(&ran.out, "The audit found nothing wrong");
    assert!(table.path(&format!("{root}/the-winter-road/site/viewer.js")).is_file());
}

#[test]
#[ignore = "builds the program twice"]
fn it_installs_from_git_and_from_its_package() {
    let (table, manifest) = (Table::empty(), project_file("Cargo.toml"));
    let url = format!("file://{}", env!("CARGO_MANIFEST_DIR"));
    cargo(&table, &["install", "--locked", "--debug", "--git", &url, "--root", "from-git"]);
    assert_demo_runs(&table, "from-git");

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
    assert_demo_runs(&table, "from-package");
}
