// Package e2e holds the tests that run against the real Nakama server and PostgreSQL.
package e2e
