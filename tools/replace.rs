//! Writing a file so that the old one stays whole until the new one is.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::Report;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a temporary file beside `path` and renames it over `path`, keeping the permissions, and
/// the owner where the system allows that. A read-only file is refused. A symbolic link stays, and
/// its target is replaced. A device or pipe is simply written to.
///
/// Windows does not replace a file that is mapped, so drop its [`Bytes`](crate::Bytes) first.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes).map(drop)
}

/// As [`replace_file`], and reports a failure, or an owner that could not be kept. Says whether
/// the file was written.
pub fn save(path: &Path, bytes: &[u8], report: &mut Report) -> bool {
    let written = replace(path, bytes);
    match &written {
        Ok(Ok(())) => {}
        Ok(Err(why)) => report.warning(path, format_args!("its owner could not be kept: {why}")),
        Err(why) => report.error(path, format_args!("cannot write: {why}")),
    }
    written.is_ok()
}

/// The inner result is that of keeping the owner.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<io::Result<()>> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() => Some(old),
        Ok(_) => return fs::write(path, bytes).map(Ok),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    if let Some(old) = &old {
        check_writable(&target, old)?;
    }
    let mut file = tempfile::Builder::new()
        .prefix(".dxil-")
        // Not `tempfile_in`, whose file only its owner could read.
        .make_in(target.parent().unwrap_or(path), |name| {
            fs::File::create_new(name)
        })?;
    let mut kept_owner = Ok(());
    if let Some(old) = old {
        kept_owner = copy_owner(&old, file.as_file());
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    // Not `persist`, which on Windows fails for a path of more than 260 characters.
    let mut temporary = file.into_temp_path();
    fs::rename(&temporary, target)?;
    temporary.disable_cleanup(true);
    Ok(kept_owner)
}

/// Version control marks the files that are not checked out as read-only. A rename would replace
/// one all the same, and an administrator could even write to it.
pub(crate) fn check_writable(path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    let kind = io::ErrorKind::PermissionDenied;
    let open = || fs::File::options().write(true).open(path);
    if metadata.permissions().readonly() || open().is_err_and(|error| error.kind() == kind) {
        return Err(io::Error::new(kind, "the file is read-only"));
    }
    Ok(())
}

#[cfg(unix)]
fn copy_owner(old: &fs::Metadata, new: &fs::File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let made = new.metadata()?;
    // Apart, since a user who cannot give a file away may still keep its group.
    let differing = |old: u32, made: u32| (old != made).then_some(old);
    let group = differing(old.gid(), made.gid()).map(|gid| fchown(new, None, Some(gid)));
    let user = differing(old.uid(), made.uid()).map(|uid| fchown(new, Some(uid), None));
    group.into_iter().chain(user).collect()
}

/// On Windows a new file inherits its access from the folder.
#[cfg(not(unix))]
fn copy_owner(_: &fs::Metadata, _: &fs::File) -> io::Result<()> {
    Ok(())
}

/// Unlike `canonicalize`, this reaches a target that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path.pop();
        path.push(target);
    }
    path
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_and_its_targets_permissions_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("target", &link).unwrap();

        replace_file(&link, b"new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        let mode = fs::metadata(&target).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
