//! The checksums of RST 5.1.1's tables. They are of the tables, since GitHub may recompress an archive.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use super::Package;

/// For each folder, what `LC_ALL=C sha256sum TABLES | sha256sum` prints in it.
pub const RST: &[(&str, &str)] = &[
    ("superdarn/hdw", "db658cfe322c90bf07b142c3b8b4bfa93b6b44563944b2688c284d4ce1a2f33b"),
    ("superdarn/tdiff", "47c53f3c747cfff0b60725e3e9000ac2a8fd189ba8d46c1b6cd842b603b583c7"),
    ("superdarn/model/cs10", "cf77c7bfd107def61c87e633e259e0242bf2e55d0c3ca220d3c6772afa18943f"),
    ("superdarn/model/ecdip/ts18", "f9863961e8acd49766759feda83c9c07b77556c461101dc26cf25bd85db81213"),
    ("superdarn/model/ecdip/ts18_kp", "4ce3b8993817efd43b25a24c2264b724cb181a28b20f04f5ad66d1d665d8fc74"),
    ("superdarn/model/psr10", "8e8a0a7e84338d919a4332dea41c687e96f31f56544eff0c401683f4b04fe3af"),
    ("superdarn/model/rg96", "b66aeac03077292785d5c18e8993b9c174f2f1327e2842da20176b307453345c"),
    ("superdarn/model/ts18", "925796aa18cfb6aacb936460cf1eea3833d415db41d5cb2bcdfc930ee6475cec"),
    ("superdarn/model/ts18_kp", "21b50157394591d6c97c557bcbf5aafcb840953519d0dd970059466756a794e2"),
];

/// Checks that each folder of the package is one of those pinned, whole and unchanged.
pub fn check(package: &Package, pins: &[(&str, &str)]) -> Result<()> {
    let mut listings = BTreeMap::<_, Sha256>::new();
    for (place, contents) in &package.files {
        let (folder, name) = place.rsplit_once('/').unwrap_or_default();
        listings.entry(folder).or_default().update(format!("{:x}  {name}\n", Sha256::digest(contents)));
    }
    for (folder, listing) in listings {
        ensure!(
            pins.contains(&(folder, format!("{:x}", listing.finalize()).as_str())),
            "the checksum of {folder} is not RST 5.1.1's, so nothing was installed; \
             --unverified accepts other tables from a source that you trust"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_missing_or_extra_file_fails_the_check() {
        let passes = |files: &[(&str, &str)]| {
            let mut package = Package::default();
            package.files.extend(files.iter().map(|&(place, text)| (place.into(), text.into())));
            check(&package, &[("x", "68c2919f4305e50800082ab7f11eb17d96c7832f59154e97b1d373a5179a63ea")])
                .is_ok()
        };
        assert!(passes(&[("x/b", "2"), ("x/a", "1")]));
        assert!(!passes(&[("x/b", "3"), ("x/a", "1")]) && !passes(&[("x/a", "1")]));
        assert!(!passes(&[("x/b", "2"), ("x/a", "1"), ("y/a", "1")]));
    }
}
