package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// Process is one run of the headgate program. It is killed when its test ends or the test process dies.
type Process struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

// Launch starts headgate in an empty directory, with further environment variables and arguments.
func Launch(t testing.TB, env []string, args ...string) *Process {
	t.Helper()
	path, err := binary()
	Check(t, err)
	dir := t.TempDir()
	p := &Process{cmd: exec.Command(path, args...), logPath: filepath.Join(dir, "log"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	Check(t, err)
	defer log.Close()
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = dir, append(environment(), env...), log, log
	Check(t, p.cmd.Start())

	// The watchdog's input ends without a line only if the test process dies.
	watchdog := exec.Command("sh", "-c", `read -r _ || kill -KILL "$0"`, strconv.Itoa(p.cmd.Process.Pid))
	lifeline, err := watchdog.StdinPipe()
	Check(t, err)
	Check(t, watchdog.Start())
	go func() {
		_ = p.cmd.Wait()
		_, _ = lifeline.Write([]byte("\n"))
		_ = watchdog.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("headgate's output:\n%s", p.Log())
		}
	})
	return p
}

// Log returns what the process has written so far, to standard output and standard error.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.logPath)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// AwaitLog waits until the output matches a pattern, and returns the match and its groups.
func (p *Process) AwaitLog(t testing.TB, pattern string) (match []string) {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	Eventually(t, "headgate prints "+pattern, func() bool {
		exited := p.Exited()
		if match = wanted.FindStringSubmatch(p.Log()); match == nil && exited {
			t.Fatalf("headgate ended (%s) without printing %s", p.cmd.ProcessState, pattern)
		}
		return match != nil
	})
	return match
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait waits for the process to end by itself, and returns its exit code.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	Eventually(t, "headgate exits", p.Exited)
	return p.cmd.ProcessState.ExitCode()
}

// Terminate sends SIGTERM and returns at once.
func (p *Process) Terminate(t testing.TB) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(syscall.SIGTERM))
}

// Stop asks for a graceful shutdown, and fails the test unless the process exits with status 0.
func (p *Process) Stop(t testing.TB) {
	t.Helper()
	p.Terminate(t)
	if p.Wait(t) != 0 {
		t.Fatalf("headgate ended with %s", p.cmd.ProcessState)
	}
}

// Kill sends SIGKILL and waits for the process to end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

var peakResident = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// StopAndMeasure is Stop, and returns the CPU time and the peak resident bytes of the process's whole life.
func (p *Process) StopAndMeasure(t testing.TB) (cpu time.Duration, peakRSS int64) {
	t.Helper()
	// On Linux the peak that wait reports includes the parent's, so it is taken from /proc there.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	p.Stop(t)
	state := p.cmd.ProcessState
	peakRSS = state.SysUsage().(*syscall.Rusage).Maxrss
	if match := peakResident.FindSubmatch(status); match != nil {
		kibibytes, err := strconv.ParseInt(string(match[1]), 10, 64)
		Check(t, err)
		peakRSS = kibibytes << 10
	}
	return state.UserTime() + state.SystemTime(), peakRSS
}
