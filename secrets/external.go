package secrets

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

const maxFileBytes = 1 << 20

// FromEnv returns the record of a secret that is read from a variable at each use.
func (k *Keyring) FromEnv(variable string) (Record, error) {
	switch prefix := k.config.EnvPrefix; {
	case prefix == "":
		return Record{}, sqlerr.New(pgerrcode.InsufficientPrivilege, "this gateway reads no secrets from its environment").
			WithHint("Start it with --secret-env-prefix, or give the value with AS '...'.")
	case !strings.HasPrefix(variable, prefix):
		return Record{}, sqlerr.New(pgerrcode.InsufficientPrivilege, `environment variable "%s" may not be used as a secret`, variable).
			WithHint(`Use a variable whose name starts with "%s".`, prefix)
	case variable == "HEADGATE_MASTER_KEY" || variable == "HEADGATE_ADMIN_PASSWORD":
		return Record{}, sqlerr.New(pgerrcode.InsufficientPrivilege, `environment variable "%s" may not be used as a secret`, variable).
			WithHint("It is one of the gateway's own credentials. Use another variable.")
	}
	return Record{Env: variable}, nil
}

// FromFile returns the record of a secret that is read from a file at each use. The path is
// relative to the configured directory, or an absolute one inside it.
func (k *Keyring) FromFile(path string) (Record, error) {
	if k.config.FileDir == "" {
		return Record{}, sqlerr.New(pgerrcode.InsufficientPrivilege, "this gateway reads no secrets from files").
			WithHint("Start it with --secret-dir, or give the value with AS '...'.")
	}
	relative := path
	if dir, err := filepath.Abs(k.config.FileDir); err == nil && filepath.IsAbs(path) {
		relative, _ = filepath.Rel(dir, path)
	}
	if !filepath.IsLocal(relative) {
		return Record{}, sqlerr.New(pgerrcode.InsufficientPrivilege, `file "%s" may not be used as a secret`, path).
			WithHint("Name a file inside the gateway's --secret-dir.")
	}
	return Record{File: relative}, nil
}

func (k *Keyring) readEnv(name, variable string) (Value, error) {
	// The prefix may have changed since the secret was made.
	if _, err := k.FromEnv(variable); err != nil {
		return Value{}, err
	}
	value, set := os.LookupEnv(variable)
	if !set {
		return Value{}, sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, `secret "%s" has no value: environment variable "%s" is not set`, name, variable).
			WithHint("Set the variable and restart the gateway, or change the secret with ALTER SECRET.")
	}
	return NewValue(value), nil
}

func (k *Keyring) readFile(name, path string) (Value, error) {
	if _, err := k.FromFile(path); err != nil {
		return Value{}, err
	}
	content, err := k.readConfined(path)
	if err != nil {
		code := pgerrcode.IOError
		if errors.Is(err, fs.ErrNotExist) {
			code = pgerrcode.UndefinedFile
		}
		return Value{}, sqlerr.New(code, `could not read secret "%s" from file "%s": %w`, name, path, err).
			WithHint("Put the file in the gateway's --secret-dir, or change the secret with ALTER SECRET.")
	}
	// Editors and echo end a file with a newline that is no part of the credential.
	return NewValue(strings.TrimSuffix(strings.TrimSuffix(content, "\n"), "\r")), nil
}

// readConfined follows no link out of the directory.
func (k *Keyring) readConfined(path string) (string, error) {
	root, err := os.OpenRoot(k.config.FileDir)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", fmt.Errorf("it is not a regular file of at most %d bytes", maxFileBytes)
	}
	if key, err := os.Stat(k.config.KeyFile); err == nil && os.SameFile(key, info) {
		return "", errors.New("it is the gateway's master key")
	}
	file, err := root.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	return string(content), err
}
