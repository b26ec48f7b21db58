package connections

// Definition is a connection as the catalog stores it. It holds no credential.
type Definition struct {
	// Type names the kind of source, in upper case.
	Type string `json:"type"`
	// Options holds the plain options, by their names in lower case.
	Options map[string]string `json:"options,omitempty"`
	// Secrets holds the id of the secret behind each credential option.
	Secrets map[string]string `json:"secrets,omitempty"`
}
