//! From the master seed to a face. Every step is part of the log format.

use crate::error::{Error, Result};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

pub type Bytes = [u8; 32];

pub fn sha256(parts: &[&[u8]]) -> Bytes {
    let mut hasher = Sha256::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().into()
}

pub fn from_hex(text: &str) -> Option<Bytes> {
    let mut bytes = [0; 32];
    hex::decode_to_slice(text, &mut bytes).ok().map(|()| bytes)
}

/// The master seed. It has no `Debug`, so that it cannot slip into a message.
#[derive(Clone, Copy)]
pub struct Seed(pub Bytes);

impl Seed {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|cause| {
            Error::new(format!("the operating system gave no random bytes: {cause}"))
                .hint("try again, or on another computer")
        })?;
        Ok(Self(bytes))
    }

    pub fn from_text(text: &str) -> Self {
        Self(sha256(&[text.as_bytes()]))
    }

    pub fn secret(&self, index: u64) -> Secret {
        Secret(sha256(&[b"rollbook/secret", &self.0, &index.to_le_bytes()]))
    }

    /// Hides a concealed action's payload, and is the key of its dice.
    pub fn nonce(&self, action: u64) -> Key {
        Key(sha256(&[b"rollbook/nonce", &self.0, &action.to_le_bytes()]))
    }
}

/// What one seal hides until the night ends.
#[derive(Clone, Copy, PartialEq)]
pub struct Secret(pub Bytes);

impl Secret {
    pub fn commitment(&self) -> String {
        hex::encode(sha256(&[b"rollbook/seal", &self.0]))
    }

    /// Stands for a row's hash while the night is open, as the hash itself would let a player
    /// find a foe's figures by trying each.
    pub fn sealed_receipt(&self, hash: &Bytes) -> String {
        hex::encode(sha256(&[b"rollbook/receipt", &self.0, hash]))
    }

    pub fn key(&self, salt: &str) -> Key {
        Key(sha256(&[b"rollbook/key", &self.0, salt.as_bytes()]))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Key(pub Bytes);

impl Key {
    /// The key of one action, which neither the GM nor the player could foresee.
    pub fn stirred(&self, nonce: &[u8]) -> Self {
        Self(sha256(&[b"rollbook/stir", &self.0, nonce]))
    }

    /// The endless faces of seeded roll number `stream`.
    pub fn faces(&self, stream: u64, sides: u32) -> impl Iterator<Item = u32> + use<> {
        let mut words = ChaCha20Rng::from_seed(self.0);
        words.set_stream(stream);
        let sides = u64::from(sides.max(1));
        // Words past the last whole multiple would favour the low faces.
        let fair = (1 << 32) - (1 << 32) % sides;
        std::iter::repeat_with(move || u64::from(words.next_u32()))
            .filter(move |&word| word < fair)
            .map(move |word| (word % sides) as u32 + 1)
    }

    /// The digest that stands in the log for a concealed payload, when this is its nonce.
    pub fn digest(&self, payload: &str) -> String {
        hex::encode(sha256(&[&self.0, payload.as_bytes()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made with openssl and Python's hashlib, apart from this code.
    const VECTORS: &str = include_str!("../../../tests/fixtures/dice-vectors.txt");

    #[test]
    fn long_vectors_are_pinned() {
        let key = Key(std::array::from_fn(|i| i as u8));
        let mut checked = 0;
        for line in VECTORS.lines().filter(|line| !line.starts_with('#')) {
            let numbers: Vec<u64> = line.split(' ').map(|n| n.parse().unwrap()).collect();
            let (stream, sides, expected) = (numbers[0], numbers[1] as u32, &numbers[2..]);
            let faces: Vec<u64> =
                key.faces(stream, sides).take(expected.len()).map(u64::from).collect();
            assert_eq!(faces, expected, "stream {stream}, d{sides}");
            checked += faces.len();
        }
        assert!(checked > 1_500);
    }

    #[test]
    fn keys_derive_as_the_format_says() {
        let seed = Seed::from_text("lantern");
        assert_eq!(
            hex::encode(seed.secret(1).0),
            "29604fc3553b59a2c488babce1b4e3c84aa2309d31880bfce917cd7d7bf7ed1d"
        );
        assert_eq!(
            seed.secret(1).commitment(),
            "a1ecfc3bf4ad861529f9322c1c40f05afd7607d6a27c52b43021b02d1b035cd9"
        );
        assert_eq!(
            hex::encode(seed.secret(1).key("wet dog").0),
            "37ceb4760b55fa2518fb0fa4d5a366b89f12c343cd942b54d41ae51e70520df3"
        );
        assert_eq!(
            hex::encode(seed.nonce(7).0),
            "cc33e14e4246fafd64d73a7b2d69e15d945831fe041c04cc59aa802e3fec8ff7"
        );
    }
}
