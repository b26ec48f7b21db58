// Package memlimit decides how much memory the query engine may use.
package memlimit

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// minimum is what the engine needs to run an ordinary join.
	minimum = 64 << 20
	// fallback applies on systems with neither cgroups nor /proc.
	fallback = 4 << 30
)

var units = map[string]float64{
	"": 1, "b": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// Parse reads a size such as 512MB or 1.5GiB, in bytes.
func Parse(text string) (int64, error) {
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	factor, known := units[strings.ToLower(strings.TrimSpace(unit))]
	switch size := number * factor; {
	case err != nil || !known || size >= math.MaxInt64:
		return 0, errors.New("write a size such as 512MB or 4GiB")
	case size < minimum:
		return 0, errors.New("the least is 64MiB")
	default:
		return int64(size), nil
	}
}

// Default returns half of the memory that this process's cgroup, or else the machine, has.
// The rest is left for what the engine does not count: load buffers, sessions and metadata.
func Default() int64 {
	return defaultIn(os.DirFS("/"))
}

func defaultIn(root fs.FS) int64 {
	limits := append(cgroupLimits(root), machineMemory(root)...)
	if len(limits) == 0 {
		return fallback
	}
	return max(slices.Min(limits)/2, minimum)
}

// cgroupLimits returns the limits of the process's cgroup and of those above it, in version 1 or 2.
func cgroupLimits(root fs.FS) (limits []int64) {
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if limit, err := strconv.ParseInt(read(root, path.Join(mount, group, file)), 10, 64); err == nil {
				limits = append(limits, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return limits
}

func machineMemory(root fs.FS) []int64 {
	fields := strings.Fields(read(root, "proc/meminfo"))
	if len(fields) < 2 || fields[0] != "MemTotal:" {
		return nil
	}
	kibibytes, err := strconv.ParseInt(fields[1], 10, 64)
	if err != nil {
		return nil
	}
	return []int64{kibibytes << 10}
}

// read returns "" for a file that this system does not have.
func read(root fs.FS, name string) string {
	content, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(content))
}
