package nakamatest

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
)

// Answer stands for one SQL query. Its arguments are as database/sql passes them, so an int is an int64, and a slice is
// as it was given. Each value that it returns is one that a driver may: string, int64, float64, bool, []byte, time.Time or nil.
type Answer func(tables *Tables, args []any) (rows [][]any, err error)

// Answer has a function answer the queries that hold some text, with each run of white space as one space. Of several
// such texts the longest counts. Plaza's own queries are answered in queries.go.
func (d *Database) Answer(holding string, answer Answer) {
	d.With(func(*Tables) { d.answers[holding] = answer })
}

var errOnlyQueries = errors.New("nakamatest: the SQL driver has neither transactions nor prepared statements")

// connection is the whole of a database/sql driver.
type connection struct{ s *Server }

func (c connection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c connection) Open(string) (driver.Conn, error)             { return c, nil }
func (c connection) Driver() driver.Driver                        { return c }
func (connection) Prepare(string) (driver.Stmt, error)            { return nil, errOnlyQueries }
func (connection) Begin() (driver.Tx, error)                      { return nil, errOnlyQueries }
func (connection) Close() error                                   { return nil }

func (connection) CheckNamedValue(arg *driver.NamedValue) error {
	if plain, err := driver.DefaultParameterConverter.ConvertValue(arg.Value); err == nil {
		arg.Value = plain
	}
	return nil
}

func (c connection) Ping(ctx context.Context) error {
	return c.s.transact(ctx, "SQL", "", func(*Tables) error { return nil })
}

// ExecContext counts the rows of the answer as affected.
func (c connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	found, err := c.run(ctx, query, args)
	return driver.RowsAffected(len(found)), err
}

func (c connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	found, err := c.run(ctx, query, args)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return &rows{}, nil
	}
	return &rows{columns: make([]string, len(found[0])), left: found}, nil
}

func (c connection) run(ctx context.Context, query string, named []driver.NamedValue) (found [][]any, err error) {
	query = strings.Join(strings.Fields(query), " ")
	args := make([]any, len(named))
	for i, arg := range named {
		args[i] = arg.Value
	}
	err = c.s.transact(ctx, "SQL", query, func(t *Tables) (err error) {
		best := ""
		for text := range c.s.db.answers {
			if len(text) > len(best) && strings.Contains(query, text) {
				best = text
			}
		}
		if best == "" {
			c.s.db.t.Errorf("nakamatest: add an answer to queries.go for: %s", query)
			return errors.New("nakamatest: unknown query")
		}
		found, err = c.s.db.answers[best](t, args)
		return err
	})
	return found, err
}

type rows struct {
	columns []string
	left    [][]any
}

func (r *rows) Columns() []string { return r.columns }
func (r *rows) Close() error      { return nil }

func (r *rows) Next(into []driver.Value) error {
	if len(r.left) == 0 {
		return io.EOF
	}
	for i, value := range r.left[0] {
		into[i] = value
	}
	r.left = r.left[1:]
	return nil
}
