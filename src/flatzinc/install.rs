//! Makes this program known to MiniZinc as a solver.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Error, Result};

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("mznlib/", $name))),)*] };
}

/// The files that tell MiniZinc which constraints to pass on whole.
const LIBRARY: &[(&str, &str)] = embedded![
    "csp_cumulative.mzn",
    "csp_table.mzn",
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except_0.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_diffn.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_regular.mzn",
    "fzn_regular_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
    "redefinitions.mzn",
];

/// Writes the solver configuration and the library into `folder`, by default the one where
/// MiniZinc looks for a user's solvers. Returns the path of the configuration.
pub(crate) fn install(folder: Option<&Path>) -> Result<PathBuf> {
    let folder = folder.map(Path::to_owned).or_else(user_folder).ok_or_else(|| {
        Error::new("cannot find your home folder").with_help("name a folder: `csp fzn --install FOLDER`")
    })?;
    let executable =
        std::env::current_exe().map_err(|cause| Error::new(format!("cannot find this program's path: {cause}")))?;
    let unwritable = |cause| Error::new(format!("cannot write to {}: {cause}", folder.display()));
    // A library for each version, so that no file of an older one is left in it.
    let library = concat!("csp-", env!("CARGO_PKG_VERSION"));
    fs::create_dir_all(folder.join(library)).map_err(unwritable)?;
    for (name, text) in LIBRARY {
        fs::write(folder.join(library).join(name), text).map_err(unwritable)?;
    }
    let configuration = serde_json::json!({
        "id": "org.csp-lang.csp",
        "name": "csp",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "mznlib": library,
        "executable": [executable.to_string_lossy(), "fzn"],
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t"],
        "supportsMzn": false,
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = folder.join("csp.msc");
    fs::write(&path, format!("{configuration:#}\n")).map_err(unwritable)?;
    Ok(path)
}

fn user_folder() -> Option<PathBuf> {
    let (variable, folder) = if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home = std::env::var_os(variable).filter(|home| !home.is_empty())?;
    Some(Path::new(&home).join(folder).join("solvers"))
}
