package module

import (
	"strings"
	"testing"
	"time"
)

func configure(env map[string]string) error {
	var config Config
	if err := config.readSettings(env); err != nil {
		return err
	}
	return config.complete()
}

func TestDefaults(t *testing.T) {
	var c Config
	if err := c.complete(); err != nil {
		t.Fatal(err)
	}
	if c.OfflineGrace != 5*time.Second || c.ConnectGrace != 30*time.Second || c.RejoinGrace != time.Minute ||
		c.AdmissionPeriod != 2*time.Minute || c.TicketTTL != 2*time.Minute || len(c.Games) != 2 {
		t.Fatalf("got %+v", c)
	}
}

func TestSettingsAsPeopleTypeThemOverrideTheConfig(t *testing.T) {
	c := Config{ConnectGrace: time.Hour, TicketTTL: time.Hour, InputRate: 20}
	err := c.readSettings(map[string]string{
		"PLAZA_CONNECT_GRACE": "1.5", "PLAZA_OFFLINE_GRACE ": " 1m30s\r", "PLAZA_REJOIN_GRACE": "0", "PLAZA_ADMISSION_PERIOD": "-1",
		"PLAZA_LAYOUT": `"my town.json"`, "PLAZA_SKIP_HOOKS": "addfriends, LinkSteam", "PLAZA_TICKET_TTL": "", "STUDIO_KEY": "theirs",
	})
	if err != nil || c.complete() != nil {
		t.Fatal(err)
	}
	if c.ConnectGrace != 1500*time.Millisecond || c.OfflineGrace != 90*time.Second || c.RejoinGrace != 0 || c.AdmissionPeriod >= 0 ||
		c.Layout != "my town.json" || strings.Join(c.SkipHooks, " ") != "AddFriends LinkSteam" || c.TicketTTL != time.Hour || c.InputRate != 20 {
		t.Fatalf("got %+v", c)
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for _, setting := range []string{
		"PLAZA_REJOIN_GRAZE=1", "plaza_layout=a", "PLAZA_REJOIN_GRACE=soon", "PLAZA_REJOIN_GRACE=-1", "PLAZA_REJOIN_GRACE=NaN",
		"PLAZA_REJOIN_GRACE=1e30", "PLAZA_REJOIN_GRACE=99999h", "PLAZA_CONNECT_GRACE=0", "PLAZA_ADMISSION_PERIOD=-2",
		"PLAZA_BYTE_BUDGET=32k", "PLAZA_BYTE_BUDGET=100", "PLAZA_SKIP_HOOKS=AddFriend", "PLAZA_NATS_URL=nats://user:secret@relay",
	} {
		name, value, _ := strings.Cut(setting, "=")
		err := configure(map[string]string{name: value})
		if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", setting, err)
		}
	}
}
