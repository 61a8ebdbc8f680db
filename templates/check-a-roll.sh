bytes() { printf "$(printf %s "$1" | sed 's/../\\x&/g')"; }
sha() { openssl dgst -sha256 -binary | od -An -v -tx1 | tr -d ' \n'; }
{ printf rollbook/seal; bytes "$secret"; } | sha; echo
key=$({ printf rollbook/key; bytes "$secret"; printf %s "$salt"; } | sha)
if [ -n "$nonce" ]; then key=$({ printf rollbook/stir; bytes "$key$nonce"; } | sha); fi
iv=0000000000000000$(for i in 0 8 16 24 32 40 48 56; do printf %02x $(((stream >> i) & 255)); done)
words=$(head -c $((4 * dice + 64)) /dev/zero | openssl enc -chacha20 -K "$key" -iv "$iv" | od -An -v -tu4)
if [ -z "$words" ]; then echo "This openssl has no ChaCha20. Open check.html instead."; fi
left=$dice
for word in $(echo "$words"); do
  if ((word < 4294967296 - 4294967296 % sides && left-- > 0)); then echo $((word % sides + 1)); fi
done
