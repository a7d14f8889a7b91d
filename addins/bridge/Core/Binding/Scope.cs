using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Plumbline;

/// <summary>
/// What one call has opened. A timeout skips the script's <c>finally</c> and <c>using</c>,
/// so transactions, locks and subscriptions are closed from here, newest first.
/// </summary>
internal sealed class Scope(Host host)
{
    private readonly LinkedList<(string? Name, Action Close)> open = [];
    private readonly ConditionalWeakTable<object, LinkedListNode<(string?, Action)>> places = new();
    private Exception? callbackFailure;

    /// <summary>The types of the objects that the script left open.</summary>
    public HashSet<string> Closed { get; } = [];

    /// <summary>Why some of them could not be closed.</summary>
    public List<string> Faults { get; } = [];

    public bool Holds(object value) => places.TryGetValue(value, out _);

    public void Own(IDisposable value, bool report = true)
    {
        if (!Holds(value)) places.Add(value, open.AddLast(report ? (value.GetType().Name, () => host.Close(value)) : (null, value.Dispose)));
    }

    public bool Release(object value)
    {
        if (!places.TryGetValue(value, out var place)) return false;
        place.List?.Remove(place);
        return places.Remove(value);
    }

    /// <summary>Looks at a finished call for things opened and closed.</summary>
    public void Notice(Overload called, Wrapper target, object?[] args, object? result)
    {
        if (result is IDisposable value && (called.Method.IsConstructor || host.MustClose(value))) Own(value);
        else if (called.Key == "Dispose()") Release(target.Value);
        else if (args.Length == 1 && args[0] is Delegate && called.Name.StartsWith("add_", StringComparison.Ordinal))
        {
            var remove = Members.Of(target.Subject).Overloads("remove_" + called.Name.Remove(0, 4))[0];
            open.AddLast((null, () => remove.Method.Invoke(target.Value, args)));
        }
    }

    /// <summary>An exception must not pass through the program's own frames, so it waits here until they have returned.</summary>
    public void CallbackFailed(Exception error) => callbackFailure ??= error;

    public void ThrowIfCallbackFailed()
    {
        if (callbackFailure is not { } error) return;
        callbackFailure = null;
        ExceptionDispatchInfo.Capture(error).Throw();
    }

    public void CloseAll()
    {
        while (open.Last is { Value: var (name, close) })
        {
            open.RemoveLast();
            if (name != null) Closed.Add(name);
            Background.Contain(close, error => Faults.Add($"{name ?? "A subscription or iterator"}: {error.GetBaseException().Message}"));
        }
    }
}
