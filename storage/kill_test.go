package storage

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// killAtEachStep runs work on a copy of a store's file, in a process that is killed at its first step,
// then in one that is killed at its second, and so on. After each it calls check with the folder.
func killAtEachStep(t *testing.T, file func(testing.TB) []byte, work func(*Store, string), check func(dir string)) {
	if dir := os.Getenv("KILL_IN"); dir != "" {
		left, _ := strconv.Atoi(os.Getenv("KILL_AT"))
		afterStep = func(string) {
			left--
			if self, _ := os.FindProcess(os.Getpid()); left == 0 {
				_ = self.Kill()
				select {}
			}
		}
		s, err := Salvage(dir)
		ok(t, err)
		work(s, dir)
		return
	}
	original := file(t)
	for step := 1; ; step++ {
		dir := folderWith(t, original)
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "KILL_AT="+strconv.Itoa(step), "KILL_IN="+dir)
		out, err := child.CombinedOutput()
		if err != nil && len(out) > 0 {
			t.Fatalf("step %d: %v: %s", step, err, out)
		}
		check(dir)
		if t.Failed() {
			t.Fatalf("that was at step %d", step)
		}
		if finished := err == nil; finished {
			if step < 4 {
				t.Errorf("there were only %d steps", step)
			}
			return
		}
	}
}

// livedWith returns [lived] for killAtEachStep, and has it note what the store holds.
func livedWith(original *contents) func(testing.TB) []byte {
	return func(t testing.TB) []byte {
		file := lived(t)
		*original = readFile(t, file)
		return file
	}
}

func edited(t *testing.T, dir string, use func(*Store)) {
	s, err := Edit(dir)
	ok(t, err)
	use(s)
	ok(t, s.Close())
}

func TestKilledAtEachStepOfATakedown(t *testing.T) {
	const title = "Title of https://h2.test"
	var original contents
	killAtEachStep(t, livedWith(&original), func(s *Store, _ string) {
		_, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"h2.test"}})
		ok(t, err)
	}, func(dir string) {
		edited(t, dir, func(s *Store) {
			hidden := read(t, s)
			ok(t, s.Purge())
			for _, got := range []contents{hidden, read(t, s)} {
				if gone := got.missing(t, original); len(gone) != 36 || HostOf(gone[0]) != "h2.test" || got.damaged {
					t.Errorf("gone: %q", gone)
				}
			}
			if got := read(t, s).summary; got.Removals != 37 || got.Queued != 96 || got.Unpurged || holds(t, dir, title) {
				t.Errorf("the next purge has not finished the job: %+v", got)
			}
		})
	})
}

func TestKilledAtEachStepOfAnUpgrade(t *testing.T) {
	killAtEachStep(t, func(t testing.TB) []byte { return released(t, 1) }, func(s *Store, _ string) {
		_, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"other.test"}})
		ok(t, err)
	}, func(dir string) {
		edited(t, dir, func(s *Store) {
			if got := describe(t, s); got != releasedContents {
				t.Errorf("it holds %s", got)
			}
		})
	})
}

func TestKilledAtEachStepOfARepair(t *testing.T) {
	var original contents
	killAtEachStep(t, func(t testing.TB) []byte {
		return bytes.ReplaceAll(livedWith(&original)(t), []byte("Title of https://h0.test/35"), []byte("Title of https://h0.test/34"))
	}, func(s *Store, _ string) {
		_, err := s.Repair(RepairRequest{})
		ok(t, err)
	}, func(dir string) {
		edited(t, dir, func(s *Store) {
			got := read(t, s)
			repaired := got.summary.Queued == original.summary.Queued+1
			if gone := got.missing(t, original); len(gone) != 1 || got.damaged == repaired {
				t.Errorf("gone: %q; damaged: %v; repaired: %v", gone, got.damaged, repaired)
			}
		})
		if files, _ := os.ReadDir(dir); len(files) != 2 {
			t.Errorf("the folder holds %v", files)
		}
	})
}

func TestKilledAtEachStepOfABackup(t *testing.T) {
	var original contents
	killAtEachStep(t, livedWith(&original), func(s *Store, dir string) {
		ok(t, os.Mkdir(filepath.Join(dir, "copy"), 0o700))
		ok(t, s.Backup(context.Background(), filepath.Join(dir, "copy")))
	}, func(dir string) {
		s, err := Open(filepath.Join(dir, "copy"))
		if errors.Is(err, fs.ErrNotExist) {
			return
		}
		ok(t, err)
		defer s.Close()
		if got := read(t, s); len(got.missing(t, original)) > 0 || got.damaged {
			t.Error("a part of a backup has appeared")
		}
	})
}
