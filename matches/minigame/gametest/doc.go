// Package gametest plays a game with no server: scripted players, a fake clock, and Plaza's own seats and phases.
//
//	table := gametest.New(t, mygame.Definition(), gametest.Options{})
//	ada, ben := table.Seat("ada"), table.Seat("ben")
//	table.Pass(3 * time.Second) // the countdown
//	if err := ada.Send(minigame.JSON(typeGuess, 7)); err != nil {
//		t.Fatal(err)
//	}
//	ben.Drop()
//	table.Pass(time.Minute)
//	table.Verify()
//
// Nothing happens unless the test calls for it, and minutes of play take milliseconds. A panic in the game, or a broken
// limit, fails the test. Of the definition's callbacks, Rank and Work are called; Admit and LoadSeat are not, so give a
// seat's data in its [Guest]. Unless the definition says otherwise, seats are held for an hour and given out for ever.
package gametest
