//! Lists each database's migrations, for `src/schema.rs` to embed.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../migrations");
    for database in ["postgres", "sqlite"] {
        let mut list = String::new();
        for entry in fs::read_dir(Path::new("../migrations").join(database))? {
            let path = std::path::absolute(entry?.path())?;
            if let Some(name) = path.file_name().and_then(|it| it.to_str()?.strip_suffix(".sql")) {
                list += &format!("({name:?}, include_str!({path:?})),");
            }
        }
        let out = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(database);
        fs::write(out, format!("&[{list}]"))?;
    }
    Ok(())
}
