global using static NakamaPlaza.Tests.Check;
using System.Runtime.CompilerServices;

namespace NakamaPlaza.Tests;

internal static class Check
{
    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new InvalidOperationException($"not true: {what}");
    }

    public static void Equal<T>(T want, T got, [CallerArgumentExpression(nameof(got))] string what = "") =>
        True(EqualityComparer<T>.Default.Equals(want, got), $"{what}\n  want {want}\n  got  {got}");

    public static void Between(double least, double most, double got, [CallerArgumentExpression(nameof(got))] string what = "") =>
        True(got >= least && got <= most, $"{what} is {got}, and should be from {least} to {most}");

    public static void Near(Point want, Point got, double metres = 0.011) => True(Distance(want, got) <= metres, $"{got} is near {want}");

    public static double Distance(Point a, Point b) => System.Numerics.Vector3.Distance(new(a.X, a.Y, a.Z), new(b.X, b.Y, b.Z));

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(string token, Action action) => Equal(token, Throws<PlazaException>(action).Token);
}
