package secrets

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Record is a secret as the catalog stores it: a sealed literal, or the name of a variable or a file.
type Record struct {
	// Sealed is the value under a data key of its own.
	Sealed []byte `json:"sealed,omitempty"`
	// WrappedKey is that data key under the master key of KeyGeneration. A new master key needs to
	// change only these two.
	WrappedKey    []byte `json:"wrapped_key,omitempty"`
	KeyGeneration int64  `json:"key_generation,omitempty"`

	Env  string `json:"env,omitempty"`
	File string `json:"file,omitempty"`

	// Hosts, unless empty, lists the only hosts that the value may be sent to.
	Hosts []string `json:"hosts,omitempty"`
}

// Seal encrypts a value so that it opens only as the secret with the given id.
func (k *Keyring) Seal(id string, value Value) (Record, error) {
	dataKey := randomKey()
	data, err := newCipher(dataKey)
	if err != nil {
		return Record{}, err
	}
	return Record{
		Sealed:        data.Seal(nil, nil, []byte(value.Reveal()), []byte(id)),
		WrappedKey:    k.master.Seal(nil, nil, dataKey, []byte(id)),
		KeyGeneration: k.generation,
	}, nil
}

// Open returns a secret's value for sending to host, which is empty if the connection has none.
// The secret's name serves only in errors.
func (k *Keyring) Open(id, name string, record Record, host string) (Value, error) {
	if err := record.CheckHost(name, host); err != nil {
		return Value{}, err
	}
	switch {
	case record.Env != "":
		return k.readEnv(name, record.Env)
	case record.File != "":
		return k.readFile(name, record.File)
	}
	value, err := k.unseal(id, record)
	if err != nil {
		return Value{}, sqlerr.New(pgerrcode.DataCorrupted, `secret "%s" cannot be decrypted`, name).
			WithHint("Set its value again with ALTER SECRET.")
	}
	return NewValue(string(value)), nil
}

func (k *Keyring) unseal(id string, record Record) ([]byte, error) {
	dataKey, err := k.master.Open(nil, nil, record.WrappedKey, []byte(id))
	if err != nil {
		return nil, err
	}
	data, err := newCipher(dataKey)
	if err != nil {
		return nil, err
	}
	return data.Open(nil, nil, record.Sealed, []byte(id))
}

// CheckHost returns 42501 if the secret is pinned to other hosts. Names are compared without case
// and are never resolved.
func (r Record) CheckHost(name, host string) error {
	if r.allows(host) {
		return nil
	}
	return sqlerr.New(pgerrcode.InsufficientPrivilege, `secret "%s" may not be sent to host "%s"`, name, host).
		WithDetail("It is pinned to %s.", strings.Join(r.Hosts, ", ")).
		WithHint("Point the connection at a pinned host, or use another secret.")
}

// CheckRepin returns 42501 unless the secret may already be sent to all of the hosts. Otherwise a pin
// would not hold against an owner who does not know the value.
func (r Record) CheckRepin(name string, hosts []string) error {
	for _, host := range hosts {
		if !r.allows(host) {
			return sqlerr.New(pgerrcode.InsufficientPrivilege, `secret "%s" cannot be pinned to another host without its value`, name).
				WithDetail("It is pinned to %s.", strings.Join(r.Hosts, ", ")).
				WithHint("Give the value again: ALTER SECRET ... AS '...' FOR HOSTS (...).")
		}
	}
	return nil
}

func (r Record) allows(host string) bool {
	return len(r.Hosts) == 0 || host != "" && slices.ContainsFunc(r.Hosts, func(pin string) bool { return sameHost(pin, host) })
}

// sameHost ignores only ASCII case, as DNS does: Unicode folding would equate different hosts.
func sameHost(a, b string) bool {
	fold := func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}
	return strings.Map(fold, a) == strings.Map(fold, b)
}
