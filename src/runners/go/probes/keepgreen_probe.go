// An overlay adds this file to the tests of each package that is recorded. Marked files reach it by linkname, so
// that they gain no import, and packages start in their usual order.

package PACKAGE_test

import (
	keepgreenProbeOS "os"
	keepgreenProbeStrconv "strconv"
	keepgreenProbeSync "sync"
	_ "unsafe"
)

type keepgreenProbeFile struct {
	id      string
	entered []byte
}

// Files register before this package is initialised, so these two have no initialiser.
var keepgreenProbeFiles []keepgreenProbeFile
var keepgreenProbeLock keepgreenProbeSync.Mutex

var keepgreenProbeLog = keepgreenProbeOpen()

func keepgreenProbeOpen() *keepgreenProbeOS.File {
	dir := keepgreenProbeOS.Getenv("KEEPGREEN_GO_TRACES")
	if dir == "" {
		return nil
	}
	// A test may start this program again.
	keepgreenProbeOS.Unsetenv("KEEPGREEN_GO_TRACES")
	mode := keepgreenProbeOS.O_CREATE | keepgreenProbeOS.O_WRONLY | keepgreenProbeOS.O_APPEND
	log, _ := keepgreenProbeOS.OpenFile(dir+"/LOG_NAME", mode, 0600)
	return log
}

var keepgreenProbeEndRequest = keepgreenProbeOS.Getenv("KEEPGREEN_END")

//go:linkname keepgreenProbeIsAskedToEnd keepgreen.isAskedToEnd
func keepgreenProbeIsAskedToEnd() bool {
	_, err := keepgreenProbeOS.Stat(keepgreenProbeEndRequest)
	return err == nil
}

// Position 0 of a file stands for its being loaded.
//
//go:linkname keepgreenProbeRegister keepgreen.register
//go:norace
func keepgreenProbeRegister(id string, entered []byte) bool {
	entered[0] = 1
	keepgreenProbeFiles = append(keepgreenProbeFiles, keepgreenProbeFile{id, entered})
	return true
}

// Writes one line: the event, and the functions that were entered since the last one.
//
//go:linkname keepgreenProbeNote keepgreen.note
//go:norace
func keepgreenProbeNote(event string) {
	if keepgreenProbeLog == nil {
		return
	}
	keepgreenProbeLock.Lock()
	defer keepgreenProbeLock.Unlock()
	line := []byte(event)
	for _, file := range keepgreenProbeFiles {
		for position := range file.entered {
			if file.entered[position] != 0 {
				file.entered[position] = 0
				line = append(line, " "+file.id+":"+keepgreenProbeStrconv.Itoa(position)...)
			}
		}
	}
	keepgreenProbeLog.Write(append(line, '\n'))
}
