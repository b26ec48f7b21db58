package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/headgatedb/headgate/internal/metastore"
)

// Config says where the master key and the secrets kept outside the metastore come from.
type Config struct {
	// MasterKey is the value of HEADGATE_MASTER_KEY. If it is empty, KeyFile holds the key.
	MasterKey Value
	// KeyFile is generated at the first start without a MasterKey. Its text is a valid MasterKey.
	KeyFile string
	// EnvPrefix starts the name of every variable that FROM ENV may read. Empty allows none.
	EnvPrefix string
	// FileDir holds every file that FROM FILE may read. Empty allows none.
	FileDir string
}

// Keyring seals and opens secrets. It is safe for concurrent use.
type Keyring struct {
	config     Config
	master     cipher.AEAD
	generation int64
}

const (
	keyBytes = 32
	// A key that a person chose may be guessable, and is stretched. A generated one needs no stretching.
	chosenKeyIterations    = 600_000
	generatedKeyIterations = 1
	keyCheckLabel          = "master key check"
)

// derivation is what the metastore knows of a master key: enough to recognise it, not to find it.
type derivation struct {
	generation int64
	salt       string
	iterations int
	check      string
}

// OpenKeyring returns the keyring of a metastore. The first call ties the metastore to its master
// key; later calls fail unless they are given the same one.
func OpenKeyring(ctx context.Context, store *metastore.Store, config Config) (*Keyring, error) {
	var known derivation
	err := store.Query(ctx, func(rows *sql.Rows) error {
		return rows.Scan(&known.generation, &known.salt, &known.iterations, &known.check)
	}, `SELECT generation, salt, iterations, key_check FROM master_keys ORDER BY generation DESC LIMIT 1`)
	if err != nil {
		return nil, err
	}
	if known.generation == 0 {
		return newKeyring(ctx, store, config)
	}
	key, origin, err := config.readKey()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the master key is missing: set HEADGATE_MASTER_KEY to the key that this metastore was created with, or restore %s", config.KeyFile)
	}
	if err != nil {
		return nil, err
	}
	keyring, err := known.keyring(key, config)
	if err != nil {
		return nil, err
	}
	check, err := base64.StdEncoding.DecodeString(known.check)
	if err == nil {
		_, err = keyring.master.Open(nil, nil, check, []byte(keyCheckLabel))
	}
	if err != nil {
		return nil, fmt.Errorf("wrong master key: %s does not hold the key that this metastore was created with; supply that key", origin)
	}
	return keyring, nil
}

func newKeyring(ctx context.Context, store *metastore.Store, config Config) (*Keyring, error) {
	first := derivation{generation: 1, salt: rand.Text(), iterations: chosenKeyIterations}
	key, _, err := config.readKey()
	if errors.Is(err, fs.ErrNotExist) {
		key, first.iterations = base64.RawURLEncoding.EncodeToString(randomKey()), generatedKeyIterations
		if err = writeKeyFile(config.KeyFile, key); err != nil {
			err = fmt.Errorf("write the master key: %w", err)
		}
	}
	if err != nil {
		return nil, err
	}
	keyring, err := first.keyring(key, config)
	if err != nil {
		return nil, err
	}
	first.check = base64.StdEncoding.EncodeToString(keyring.master.Seal(nil, nil, nil, []byte(keyCheckLabel)))
	err = store.Write(ctx, func(tx *metastore.Tx) error {
		_, err := tx.Exec(`INSERT INTO master_keys (generation, salt, iterations, key_check) VALUES ($1, $2, $3, $4)`,
			first.generation, first.salt, first.iterations, first.check)
		return err
	})
	if err != nil {
		return nil, err
	}
	return keyring, nil
}

func (d derivation) keyring(key string, config Config) (*Keyring, error) {
	derived, err := pbkdf2.Key(sha256.New, key, []byte(d.salt), d.iterations, keyBytes)
	if err != nil {
		return nil, err
	}
	master, err := newCipher(derived)
	if err != nil {
		return nil, err
	}
	return &Keyring{config: config, master: master, generation: d.generation}, nil
}

// readKey returns the master key and the name of the place that it came from.
func (c Config) readKey() (key, origin string, err error) {
	key, origin = c.MasterKey.Reveal(), "HEADGATE_MASTER_KEY"
	if key == "" {
		content, err := os.ReadFile(c.KeyFile)
		if err != nil {
			return "", "", fmt.Errorf("read the master key: %w", err)
		}
		key, origin = string(content), c.KeyFile
	}
	if key = strings.TrimSpace(key); key == "" {
		return "", "", fmt.Errorf("the master key in %s is blank", origin)
	}
	return key, origin, nil
}

// writeKeyFile leaves the whole key or no file, and makes it durable before anything depends on it.
func writeKeyFile(path, key string) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	file, err := os.CreateTemp(dir.Name(), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(key + "\n")
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return dir.Sync()
}

func randomKey() []byte {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key)
	return key
}

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
