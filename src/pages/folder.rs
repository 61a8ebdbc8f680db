//! Writing the pages to a folder. Only files that Rollbook wrote, and nobody has changed, are replaced or removed.

use super::build::Site;
use super::files;
use super::render::{self, Format};
use super::search::Index;
use crate::engine::state::State;
use crate::error::{Error, Result};
use crate::history::Past;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, serde::Serialize)]
pub struct Written {
    /// Each page's title and file.
    pub pages: Vec<(String, String)>,
    pub removed: Vec<String>,
    /// Files that are somebody else's, or that somebody has edited.
    pub left_alone: Vec<String>,
}

struct Folder<'a> {
    path: &'a Path,
    /// The list of what was written last time, a line of `DIGEST NAME` each.
    manifest: PathBuf,
    before: BTreeMap<String, String>,
    now: BTreeMap<String, String>,
    written: Written,
}

/// Blind to line ends, which git may change on Windows.
fn digest(bytes: &[u8]) -> String {
    let mut hasher = Sha256::new();
    match bytes.contains(&b'\r') {
        true => bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part)),
        false => hasher.update(bytes),
    }
    hex::encode(&hasher.finalize()[..12])
}

impl<'a> Folder<'a> {
    fn open(path: &'a Path, format: Format) -> Result<Self> {
        std::fs::create_dir_all(path)
            .map_err(|cause| Error::file("create the folder", path, &cause))?;
        let manifest = path.join(format!(".rollbook-{}-files", format.extension()));
        let listed = std::fs::read_to_string(&manifest).unwrap_or_default();
        let lines = listed
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(_, name)| !name.contains(['/', '\\', ':']));
        let before = lines.map(|(digest, name)| (name.into(), digest.into())).collect();
        Ok(Self { path, manifest, before, now: BTreeMap::new(), written: Written::default() })
    }

    /// The digest of what is there, if anything is. A link or a folder is never ours.
    fn existing(&self, name: &str) -> Option<String> {
        let path = self.path.join(name);
        let is_file = path.symlink_metadata().ok()?.is_file();
        Some(
            std::fs::read(path)
                .ok()
                .filter(|_| is_file)
                .map(|bytes| digest(&bytes))
                .unwrap_or_default(),
        )
    }

    fn put(&mut self, name: &str, text: &str) -> Result<()> {
        let (path, new) = (self.path.join(name), digest(text.as_bytes()));
        match self.existing(name) {
            Some(old) if old == new => {}
            Some(old) if self.before.get(name) != Some(&old) => {
                self.before.remove(name);
                self.written.left_alone.push(name.into());
                return Ok(());
            }
            // Half a file would pass for somebody's edit next time.
            _ => std::fs::write(&path, text)
                .map_err(|cause| Error::file("write", &path, &cause))
                .inspect_err(|_| drop(std::fs::remove_file(&path)))?,
        }
        self.before.remove(name);
        self.now.insert(name.into(), new);
        Ok(())
    }

    fn remove_the_rest(&mut self) -> Result<()> {
        while let Some((name, old)) = self.before.pop_first() {
            let path = self.path.join(&name);
            if self.existing(&name) == Some(old) {
                std::fs::remove_file(&path)
                    .map_err(|cause| Error::file("remove", &path, &cause))?;
                self.written.removed.push(name);
            }
        }
        Ok(())
    }

    fn save_manifest(&self) -> Result<()> {
        let lines: String = self
            .now
            .iter()
            .chain(&self.before)
            .map(|(name, digest)| format!("{digest} {name}\n"))
            .collect();
        std::fs::write(&self.manifest, lines)
            .map_err(|cause| Error::file("write", &self.manifest, &cause))
    }
}

/// Writes every page, calling `progress` with the `seq` reached.
pub fn write_folder(
    past: &Past<'_>,
    state: &State,
    format: Format,
    path: &Path,
    progress: &dyn Fn(u64),
) -> Result<Written> {
    let (site, mut folder, mut index) =
        (Site::new(past, state, format)?, Folder::open(path, format)?, Index::default());
    let mut result = site.each_page(progress, &mut |page| {
        let name = format!("{}.{}", page.address.file, format.extension());
        if format == Format::Html {
            index.add(&page);
        }
        folder.put(&name, &render::page(&page, &site.map, format)?)?;
        folder.written.pages.push((page.address.title.clone(), name));
        Ok(())
    });
    if format == Format::Html {
        result = result.and_then(|()| {
            files::assets().try_for_each(|(name, text)| folder.put(name, &text))?;
            folder.put("search.html", &render::search_page(&site.map)?)?;
            folder.put(files::SEARCH_INDEX, &index.into_script())
        });
    }
    // Even after a failure, so that what was written is still known to be ours.
    result.and_then(|()| folder.remove_the_rest()).and(folder.save_manifest())?;
    Ok(folder.written)
}
