//go:build unix

package browser

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const (
	shell = "/bin/sh"

	// launchScript keeps the pages' memory out of core files. A system that pipes cores to
	// a program may ignore the limit, but not Linux's filter.
	launchScript = `ulimit -c 0; { echo 0 >/proc/self/coredump_filter; } 2>/dev/null; exec "$@"`

	// guardScript waits for the end of its input, which comes when heedbot dies in any way.
	// Unlike a parent-death signal, it reaches the children of a launcher script.
	guardScript = `trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`
)

// A group is the browser and its children. They have a process group of their own, so
// that one signal kills them all and a terminal's Ctrl-C reaches none.
type group struct {
	leader *exec.Cmd
	// guard cleans up if heedbot cannot.
	guard *exec.Cmd
}

// startGroup starts cmd, which reads the protocol from in and writes it to out.
func startGroup(cmd *exec.Cmd, in, out *os.File) (*group, error) {
	cmd.Path = shell
	cmd.Args = append([]string{"sh", "-c", launchScript, "sh"}, cmd.Args...)
	cmd.Env = environment(cmd.Dir)
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{leader: cmd}
	if err := g.startGuard(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

func (g *group) startGuard() error {
	g.guard = exec.Command(shell, "-c", guardScript, "heedbot-browser-guard", strconv.Itoa(g.id()), g.leader.Dir)
	g.guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The command holds our end of this pipe open until it is waited for.
	if _, err := g.guard.StdinPipe(); err != nil {
		return err
	}
	return g.guard.Start()
}

func (g *group) id() int { return g.leader.Process.Pid }

// kill ends every process of the group, and waits for them.
func (g *group) kill() {
	_ = syscall.Kill(-g.id(), syscall.SIGKILL)
	_ = g.leader.Wait()
}

// release ends the guard, once there is nothing left to clean up.
func (g *group) release() {
	_ = g.guard.Process.Kill()
	_ = g.guard.Wait()
}

// environment gives the browser the folder as its home, and withholds our proxies,
// secrets and desktop session.
func environment(folder string) []string {
	env := []string{
		"HOME=" + folder,
		// The folder is the working directory. Its full name may be too long for a socket in it.
		"TMPDIR=.",
		"DBUS_SESSION_BUS_ADDRESS=disabled:",
		"DBUS_SYSTEM_BUS_ADDRESS=disabled:",
	}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH", "CHROME_DEVEL_SANDBOX", "LANG", "TZ"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
