package policy

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/jackc/pgerrcode"
	"github.com/xdg-go/scram"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/secrets"
)

// PostgreSQL's defaults, which psql's \password also uses, so that a decoy looks like any other verifier.
const (
	scramIterations = 4096
	scramSaltBytes  = 16
)

var (
	scramShape = regexp.MustCompile(`^SCRAM-SHA-256\$(\d+):([^$:]+)\$([^$:]+):([^$:]+)$`)
	md5Shape   = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
)

// NewVerifier returns what is stored in place of a password, in PostgreSQL's format:
// SCRAM-SHA-256$iterations:salt$stored key:server key. A password in that format is taken to be
// hashed already.
func NewVerifier(password secrets.Value) (string, error) {
	text := password.Reveal()
	switch {
	case text == "":
		return "", sqlerr.New(pgerrcode.InvalidParameterValue, "empty string is not a valid password").
			WithHint("Give a password, or use PASSWORD NULL for a role that cannot log in.")
	case md5Shape.MatchString(text):
		return "", sqlerr.Unsupported("an MD5-hashed password").WithHint("Give the password itself, or its SCRAM-SHA-256 verifier.")
	case isVerifier(text):
		return text, nil
	}
	client, err := scram.SHA256.NewClient("", text, "")
	if err != nil {
		// Clients too use a password as it is when SASLprep refuses it.
		if client, err = scram.SHA256.NewClientUnprepped("", text, ""); err != nil {
			return "", err
		}
	}
	salt := make([]byte, scramSaltBytes)
	_, _ = rand.Read(salt)
	keys, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: scramIterations})
	if err != nil {
		return "", err
	}
	return formatVerifier(salt, keys.StoredKey, keys.ServerKey), nil
}

// DecoyVerifier returns a verifier that no password matches and that is always the same for a seed
// and a user, so that logging in does not tell which users exist.
func DecoyVerifier(seed, user string) (string, error) {
	noise, err := hkdf.Key(sha256.New, []byte(seed), nil, user, scramSaltBytes+2*sha256.Size)
	if err != nil {
		return "", err
	}
	salt, keys := noise[:scramSaltBytes], noise[scramSaltBytes:]
	return formatVerifier(salt, keys[:sha256.Size], keys[sha256.Size:]), nil
}

func formatVerifier(salt, storedKey, serverKey []byte) string {
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", scramIterations, encode(salt), encode(storedKey), encode(serverKey))
}

func isVerifier(text string) bool {
	parts := scramShape.FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	iterations, err := strconv.ParseInt(parts[1], 10, 32)
	return err == nil && iterations > 0 &&
		decodedLength(parts[2]) > 0 && decodedLength(parts[3]) == sha256.Size && decodedLength(parts[4]) == sha256.Size
}

func decodedLength(text string) int {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return 0
	}
	return len(decoded)
}
