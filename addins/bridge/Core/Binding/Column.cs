using System.Collections;
using System.Globalization;

namespace Plumbline;

/// <summary>A list that stays in .NET, so that one step of a script can do the work of a loop.</summary>
internal sealed class Column(object?[] items) : IEnumerable
{
    private object?[] Items { get; } = items;

    public int Length => Items.Length;

    public IEnumerator GetEnumerator() => Items.GetEnumerator();

    /// <summary>Numbers take the given type. A whole number may be given as its digits, which keeps a 64-bit one exact.</summary>
    public static Column From(JsArray given, Type type, Values values) => new([.. given.Select(item => item.IsString() && Values.IsNumeric(type)
        ? Convert.ChangeType(item.AsString(), type, CultureInfo.InvariantCulture)
        : values.ToClr(item, type))]);

    public Column Slice(int from, int count) => new([.. Items.Skip(from).Take(count)]);

    public Column Only(Type type) => new([.. Items.Select(item => type.IsInstanceOfType(item) ? item : null)]);

    /// <summary>Calls a member once for each row. The target and any argument may be a column, and a row with a null in one gives null.</summary>
    public static Column Each(Binder binder, Wrapper target, string key, JsValue[] args)
    {
        var targets = target.Value as Column;
        var columns = args.Select(arg => (arg as Wrapper)?.Value as Column).ToArray();
        var lengths = columns.Append(targets).OfType<Column>().Select(column => column.Length).Distinct().ToList();
        if (lengths.Count != 1) throw new Misuse("Give at least one column, and all of one length.");
        var results = new object?[lengths[0]];
        var chosen = new Dictionary<Type, (Func<object?, object?> Run, object?[] Inputs)>();
        for (var row = 0; row < results.Length; row++)
        {
            if (row % 1024 == 0) binder.Script.Deadline.Check();
            var owner = targets == null ? target.Value : targets.Items[row];
            var whole = owner != null;
            foreach (var column in columns) whole &= column == null || column.Items[row] != null;
            if (!whole) continue;
            var type = target.Static ? target.Subject : owner!.GetType();
            if (!chosen.TryGetValue(type, out var call)) chosen[type] = call = Choose(binder, type, target.Static, key, args, columns, row);
            for (var at = 0; at < columns.Length; at++) call.Inputs[at] = columns[at]?.Items[row] ?? call.Inputs[at];
            results[row] = call.Run(target.Static ? null : owner);
        }
        return new Column(results);
    }

    private static (Func<object?, object?>, object?[]) Choose(Binder binder, Type type, bool isStatic, string key, JsValue[] args, Column?[] columns, int row)
    {
        var members = Members.Of(type);
        if (members.Field(key) is { } field && args.Length == 0) return (field.GetValue, []);
        bool Fits(ParameterInfo one) => columns[one.Position] is { } column
            ? one.ParameterType.IsInstanceOfType(column.Items[row])
            : Values.Fits(args[one.Position], one.ParameterType);
        var fitting = (members.Getter(key) is { } getter ? [getter] : members.Overloads(key))
            .Where(one => one.Static == isStatic && one.Outputs.Length == 0 && one.Parameters.Length == args.Length && one.Parameters.All(Fits)).ToList();
        if (fitting.Count != 1) throw new Misuse($"{fitting.Count} members of {type.Name} fit {key} with these arguments. Name exactly one.");
        var method = fitting[0].Method;
        object?[] inputs = [.. fitting[0].Parameters.Select(one => columns[one.Position] == null ? binder.Values.ToClr(args[one.Position], one.ParameterType) : null)];
        return (method is ConstructorInfo made ? _ => made.Invoke(inputs) : owner => method.Invoke(owner, inputs), inputs);
    }
}
