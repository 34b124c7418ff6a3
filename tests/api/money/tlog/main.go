// Checks a server's notes and proofs with Go's own sumdb packages. It reads JSON, and prints what it has checked.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type proof struct {
	At, Size int64
	Hashes   []string
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func hashes(given proof) (found []tlog.Hash) {
	for _, text := range given.Hashes {
		found = append(found, *(*tlog.Hash)(must(hex.DecodeString(text))))
	}
	return found
}

func main() {
	var book struct {
		Origin, Key            string
		Notes, Entries         []string
		Inclusion, Consistency []proof
	}
	check(json.NewDecoder(os.Stdin).Decode(&book))
	key := must(note.NewEd25519VerifierKey(book.Origin, must(hex.DecodeString(book.Key))))
	verifiers := note.VerifierList(must(note.NewVerifier(key)))
	roots := map[int64]tlog.Hash{}
	for _, text := range book.Notes {
		lines := strings.Split(must(note.Open([]byte(text), verifiers)).Text, "\n")
		if len(lines) != 4 || lines[0] != book.Origin {
			log.Fatal("not a checkpoint of this book")
		}
		roots[must(strconv.ParseInt(lines[1], 10, 64))] = must(tlog.ParseHash(lines[2]))
	}
	for _, it := range book.Inclusion {
		leaf := tlog.RecordHash(must(hex.DecodeString(book.Entries[it.At-1])))
		check(tlog.CheckRecord(hashes(it), it.Size, roots[it.Size], it.At-1, leaf))
	}
	for _, it := range book.Consistency {
		check(tlog.CheckTree(hashes(it), it.Size, roots[it.Size], it.At, roots[it.At]))
	}
	fmt.Println(len(roots), len(book.Inclusion), len(book.Consistency))
}
