package main

import (
	"fmt"
	"os"
	"runtime"
	"text/tabwriter"
)

// table prints a title, and returns what adds a row and what prints the rows.
func table(title string) (row func(name, format string, values ...any), done func()) {
	fmt.Printf("\n%s, on %d cores shared with the server (%s/%s)\n\n", title, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	writer := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	row = func(name, format string, values ...any) { fmt.Fprintf(writer, name+"\t"+format+"\n", values...) }
	return row, func() {
		writer.Flush()
		fmt.Println()
	}
}
