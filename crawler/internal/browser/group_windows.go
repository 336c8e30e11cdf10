package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is the browser and its children. They are in a job object, which Windows kills
// when heedbot dies in any way.
type group struct {
	leader *exec.Cmd
	job    windows.Handle
}

// startGroup starts cmd, which reads the protocol from in and writes it to out.
func startGroup(cmd *exec.Cmd, in, out *os.File) (*group, error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	g := &group{leader: cmd, job: job}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.Env = append(os.Environ(), "TEMP="+cmd.Dir, "TMP="+cmd.Dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		// A console's Ctrl-C does not reach a new process group.
		CreationFlags:              windows.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())},
	}
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	if err := g.joinJob(); err != nil {
		g.kill()
		g.release()
		return nil, err
	}
	return g, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func (g *group) joinJob() error {
	leader, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(g.leader.Process.Pid))
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(g.job, leader), windows.CloseHandle(leader))
}

// kill ends every process of the group, and waits for them.
func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.leader.Process.Kill()
	_ = g.leader.Wait()
}

// release gives up the job object.
func (g *group) release() { _ = windows.CloseHandle(g.job) }
