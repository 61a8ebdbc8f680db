//! What a command's words come to, before any of it is done.

use super::scope::{Look, Scope};
use super::{Call, Host, Reply, View};
use crate::engine::decide::{Command, Request};
use crate::error::Result;
use std::path::PathBuf;

pub type MakeRequest = Box<dyn FnOnce(&mut Scope<'_>) -> Result<Request>>;
type Run = Box<dyn FnOnce(&mut Call<'_>) -> Result<()>>;
type WithFile = Box<dyn FnOnce(String, Vec<u8>) -> Result<Plan>>;

pub enum Plan {
    /// One action. `amend`, `what-if` and `odds` take these too.
    Act(MakeRequest),
    Run(Run),
    /// A file is read first, as the log must not be locked while someone types into it.
    Read(PathBuf, WithFile),
}

impl Plan {
    pub fn act<T: Into<Request>>(
        make: impl FnOnce(&mut Scope<'_>) -> Result<T> + 'static,
    ) -> Result<Self> {
        Ok(Self::Act(Box::new(|scope| make(scope).map(Into::into))))
    }

    pub fn command(command: Command) -> Result<Self> {
        Self::act(|_| Ok(command))
    }

    pub fn run(run: impl FnOnce(&mut Call<'_>) -> Result<()> + 'static) -> Result<Self> {
        Ok(Self::Run(Box::new(run)))
    }

    /// A question about the past. For a player, that stops at the last night that ended.
    pub fn look_back(
        show: impl FnOnce(&Look<'_>, &mut Reply<'_>) -> Result<()> + 'static,
    ) -> Result<Self> {
        Self::run(|call| show(&call.app.look_back(call.asker.role)?, &mut call.reply))
    }

    /// A question about the table now. A player's state has no foe's figures, but the log has them all.
    pub fn view<V: View>(make: impl FnOnce(&Look<'_>) -> Result<V> + 'static) -> Result<Self> {
        Self::run(|call| call.reply.show(&make(&call.app.look(call.asker.role)?)?))
    }

    /// `then` gets the file's name and bytes.
    pub fn read(
        path: PathBuf,
        then: impl FnOnce(String, Vec<u8>) -> Result<Self> + 'static,
    ) -> Result<Self> {
        Ok(Self::Read(path, Box::new(then)))
    }

    /// The same, with any file read.
    pub fn with_files(self, host: &mut dyn Host) -> Result<Self> {
        let Self::Read(path, then) = self else { return Ok(self) };
        then(path.display().to_string(), host.read(&path)?)?.with_files(host)
    }
}
