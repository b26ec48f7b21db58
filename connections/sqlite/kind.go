// Package sqlite reads SQLite database files.
package sqlite

import "github.com/headgatedb/headgate/connections"

// Kind returns the connection type SQLITE. Its files must lie in or be one of allowedPaths, and
// must not lie in any of forbiddenDirs.
func Kind(allowedPaths, forbiddenDirs []string) connections.Kind {
	fence := confinement{allowed: allowedPaths, forbidden: forbiddenDirs}
	return connections.Kind{
		Name:    "SQLITE",
		Options: []connections.Option{{Name: "path", Required: true, Points: true}},
		Check: func(definition connections.Definition) error {
			_, err := fence.resolve(definition.Options["path"])
			return err
		},
		Open: func(config connections.Config) connections.Source {
			return &source{config: &config, fence: fence, relations: map[relationKey]*relation{}}
		},
	}
}
