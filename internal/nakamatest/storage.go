package nakamatest

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
)

//nolint:staticcheck,revive // Nakama's words.
var errDeleteRejected = errors.New("Storage delete rejected - not found, version check failed, or permission denied.")

type storage struct{ s *Server }

func (n storage) StorageRead(ctx context.Context, reads []*runtime.StorageRead) (objects []*api.StorageObject, err error) {
	if len(reads) == 0 {
		return nil, nil
	}
	var about strings.Builder
	wanted := map[ObjectID]bool{}
	for _, read := range reads {
		id, err := objectID(read.Collection, read.Key, read.UserID)
		if err != nil {
			return nil, err
		}
		wanted[id] = true
		fmt.Fprintf(&about, "%s/%s %s\n", read.Collection, read.Key, read.UserID)
	}
	if err := n.s.transact(ctx, "StorageRead", about.String(), func(t *Tables) error {
		objects = t.list(func(id ObjectID) bool { return wanted[id] })
		return nil
	}); err != nil {
		return nil, err
	}
	return objects, nil
}

func (n storage) StorageList(ctx context.Context, callerID, userID, collection string, limit int, cursor string) (objects []*api.StorageObject, next string, err error) {
	after := &api.StorageObject{}
	owner, err := parseOptionalID(userID)
	switch {
	case err != nil:
		return nil, "", err
	case callerID != "":
		panic("nakamatest: StorageList has no permissions, and takes no caller")
	case limit < 0:
		return nil, "", errors.New("limit must not be negative")
	case limit == 0:
		return nil, "", nil
	case cursor != "" && json.Unmarshal([]byte(cursor), after) != nil:
		return nil, "", errors.New("malformed cursor")
	}
	if err := n.s.transact(ctx, "StorageList", collection+"/ "+userID, func(t *Tables) error {
		objects = t.list(func(id ObjectID) bool { return id.Collection == collection && (userID == "" || id.UserID == owner) })
		return nil
	}); err != nil {
		return nil, "", err
	}
	objects = slices.DeleteFunc(objects, func(o *api.StorageObject) bool { return listOrder(o, after) <= 0 })
	if len(objects) <= limit {
		return objects, "", nil
	}
	last := objects[limit-1]
	text, err := json.Marshal(&api.StorageObject{PermissionRead: last.PermissionRead, Key: last.Key, UserId: last.UserId})
	return objects[:limit], string(text), err
}

func (n storage) StorageWrite(ctx context.Context, writes []*runtime.StorageWrite) ([]*api.StorageObjectAck, error) {
	acks, _, err := n.update(ctx, "StorageWrite", writes, nil, nil)
	return acks, err
}

func (n storage) StorageDelete(ctx context.Context, deletes []*runtime.StorageDelete) error {
	_, _, err := n.update(ctx, "StorageDelete", nil, deletes, nil)
	return err
}

func (n storage) WalletsUpdate(ctx context.Context, updates []*runtime.WalletUpdate, _ bool) ([]*runtime.WalletUpdateResult, error) {
	_, results, err := n.update(ctx, "WalletsUpdate", nil, nil, updates)
	return results, err
}

func (n storage) MultiUpdate(ctx context.Context, accounts []*runtime.AccountUpdate, writes []*runtime.StorageWrite, deletes []*runtime.StorageDelete,
	wallets []*runtime.WalletUpdate, _ bool,
) ([]*api.StorageObjectAck, []*runtime.WalletUpdateResult, error) {
	if len(accounts) > 0 {
		panic("nakamatest: MultiUpdate takes no account updates")
	}
	return n.update(ctx, "MultiUpdate", writes, deletes, wallets)
}

func (n storage) update(ctx context.Context, call string, writes []*runtime.StorageWrite, deletes []*runtime.StorageDelete, wallets []*runtime.WalletUpdate,
) (acks []*api.StorageObjectAck, results []*runtime.WalletUpdateResult, _ error) {
	if len(writes)+len(deletes)+len(wallets) == 0 {
		return nil, nil, nil
	}
	var about strings.Builder
	for _, write := range writes {
		fmt.Fprintf(&about, "%s/%s %s\n", write.Collection, write.Key, write.UserID)
	}
	for _, del := range deletes {
		fmt.Fprintf(&about, "%s/%s %s\n", del.Collection, del.Key, del.UserID)
	}
	for _, wallet := range wallets {
		fmt.Fprintln(&about, wallet.UserID)
	}
	if err := n.s.transact(ctx, call, about.String(), func(t *Tables) (err error) {
		acks, results, err = t.update(writes, deletes, wallets)
		return err
	}); err != nil {
		return nil, nil, err
	}
	return acks, results, nil
}

func objectID(collection, key, userID string) (ObjectID, error) {
	if collection == "" || key == "" {
		return ObjectID{}, errors.New("expects collection and key to be non-empty strings")
	}
	userID, err := parseOptionalID(userID)
	return ObjectID{collection, key, userID}, err
}

func listOrder(a, b *api.StorageObject) int {
	return cmp.Or(cmp.Compare(a.PermissionRead, b.PermissionRead), cmp.Compare(a.Key, b.Key), cmp.Compare(a.UserId, b.UserId))
}

func (t *Tables) list(wanted func(ObjectID) bool) (objects []*api.StorageObject) {
	for id, object := range t.Objects {
		if wanted(id) {
			objects = append(objects, proto.CloneOf(object))
		}
	}
	slices.SortFunc(objects, func(a, b *api.StorageObject) int {
		return cmp.Or(cmp.Compare(a.Collection, b.Collection), listOrder(a, b))
	})
	return objects
}

// update is one transaction.
func (t *Tables) update(writes []*runtime.StorageWrite, deletes []*runtime.StorageDelete, wallets []*runtime.WalletUpdate,
) (acks []*api.StorageObjectAck, results []*runtime.WalletUpdateResult, err error) {
	tx := transaction{Tables: t}
	defer func() {
		if err != nil {
			tx.rollBack()
		}
	}()
	for _, write := range writes {
		ack, err := tx.write(write)
		if err != nil {
			return nil, nil, err
		}
		acks = append(acks, ack)
	}
	for _, del := range deletes {
		if err := tx.delete(del); err != nil {
			return nil, nil, err
		}
	}
	for _, wallet := range wallets {
		result, err := tx.pay(wallet)
		if err != nil {
			return nil, nil, err
		} else if result != nil {
			results = append(results, result)
		}
	}
	return acks, results, nil
}

type transaction struct {
	*Tables
	undo []func()
}

func (tx *transaction) rollBack() {
	for _, undo := range slices.Backward(tx.undo) {
		undo()
	}
}

// set takes nil to delete.
func (tx *transaction) set(id ObjectID, object *api.StorageObject) {
	put := func(object *api.StorageObject) {
		if tx.Objects[id] = object; object == nil {
			delete(tx.Objects, id)
		}
	}
	old := tx.Objects[id]
	tx.undo = append(tx.undo, func() { put(old) })
	put(object)
}

func (tx *transaction) write(w *runtime.StorageWrite) (*api.StorageObjectAck, error) {
	id, badID := objectID(w.Collection, w.Key, w.UserID)
	value, badValue := asJSONB(w.Value)
	old := tx.Objects[id]
	switch err := cmp.Or(badID, badValue); {
	case err != nil:
		return nil, err
	case max(utf8.RuneCountInString(id.Collection), utf8.RuneCountInString(id.Key)) > maxKeyLength:
		return nil, errors.New("value too long for type character varying(128)")
	case w.Version == "*" && old != nil, w.Version != "*" && w.Version != "" && w.Version != old.GetVersion():
		return nil, runtime.ErrStorageRejectedVersion
	case tx.Users[id.UserID] == nil:
		return nil, errors.New(`insert or update on table "storage" violates foreign key constraint "storage_user_id_fkey"`)
	}
	now := timestamppb.Now()
	object := &api.StorageObject{
		Collection: id.Collection, Key: id.Key, UserId: id.UserID, Value: value, Version: fmt.Sprintf("%x", md5.Sum([]byte(w.Value))),
		PermissionRead: int32(w.PermissionRead), PermissionWrite: int32(w.PermissionWrite), CreateTime: cmp.Or(old.GetCreateTime(), now), UpdateTime: now,
	}
	if w.Version == "" && old.GetVersion() == object.Version && old.PermissionRead == object.PermissionRead && old.PermissionWrite == object.PermissionWrite {
		object = old // Nakama skips a write that changes nothing.
	}
	tx.set(id, object)
	return &api.StorageObjectAck{
		Collection: id.Collection, Key: id.Key, UserId: id.UserID, Version: object.Version, CreateTime: object.CreateTime, UpdateTime: object.UpdateTime,
	}, nil
}

func (tx *transaction) delete(d *runtime.StorageDelete) error {
	id, err := objectID(d.Collection, d.Key, d.UserID)
	if err != nil {
		return err
	} else if d.Version != "" && d.Version != tx.Objects[id].GetVersion() {
		return errDeleteRejected
	}
	tx.set(id, nil)
	return nil
}

// pay skips a user who does not exist, as Nakama does.
func (tx *transaction) pay(update *runtime.WalletUpdate) (*runtime.WalletUpdateResult, error) {
	userID, err := parseID(update.UserID)
	account := tx.Users[userID]
	if account == nil {
		return nil, err
	}
	old, wallet := account.Wallet, map[string]int64{}
	maps.Copy(wallet, old)
	for path, amount := range update.Changeset {
		if wallet[path] += amount; wallet[path] < 0 {
			return nil, &runtime.WalletNegativeError{UserID: userID, Path: path, Current: old[path], Amount: amount}
		}
	}
	account.Wallet, tx.undo = wallet, append(tx.undo, func() { account.Wallet = old })
	return &runtime.WalletUpdateResult{UserID: userID, Previous: maps.Clone(old), Updated: maps.Clone(wallet)}, nil
}

// asJSONB refuses what PostgreSQL does, and like it keeps neither a value's spacing nor the order of its keys.
func asJSONB(value string) (string, error) {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.UseNumber()
	if !json.Valid([]byte(value)) || decoder.Decode(&object) != nil || object == nil {
		return "", errors.New("value must be a JSON-encoded object")
	}
	if !utf8.ValidString(value) || strings.Contains(strings.ReplaceAll(value, `\\`, ""), `\u0000`) {
		return "", errors.New("unsupported Unicode escape sequence or encoding")
	}
	text, err := json.Marshal(object)
	return string(text), err
}
