bytes() { printf "$(printf %s "$1" | sed 's/../\\x&/g')"; }
{ printf rollbook/seal; bytes "$secret"; } | sha256sum | cut -c1-64
key=$({ printf rollbook/key; bytes "$secret"; printf %s "$salt"; } | sha256sum | cut -c1-64)
iv=0000000000000000$(for i in 0 1 2 3 4 5 6 7; do printf %02x $((stream >> 8 * i & 255)); done)
for word in $(head -c $((4 * dice + 64)) /dev/zero | openssl enc -chacha20 -K "$key" -iv "$iv" | od -An -v -tu4); do
  if ((word < 2**32 - 2**32 % sides && dice-- > 0)); then echo $((word % sides + 1)); fi
done
