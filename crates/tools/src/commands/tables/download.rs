//! Reading a URL.

use std::io::Read;
use std::time::Duration;

use anyhow::Result;

/// Several times the size of RST's compressed source.
const MAX_BYTES: u64 = 256 << 20;
/// The longest wait for a connection, or for the next bytes.
const PATIENCE: Duration = Duration::from_secs(60);

/// The body at a URL, which must have been read to its end within `timeout`.
pub fn open(url: &str, timeout: Duration) -> Result<impl Read + Send + 'static> {
    // This fails only if a provider is installed already, and then that one serves.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, and these files are public")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("superdarn/", env!("CARGO_PKG_VERSION")))
        // A redirection may not drop the encryption.
        .https_only(url.to_lowercase().starts_with("https:"))
        .timeout_global(Some(timeout))
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE));
    Ok(config.build().new_agent().get(url).call()?.into_body().into_with_config().limit(MAX_BYTES).reader())
}
