using System.Collections;
using System.Globalization;
using System.Text;
using Jint.Native.Object;
using Jint.Runtime;

namespace Plumbline;

/// <summary>
/// Writes JSON. Jint's own writer overflows the stack on deep data, which ends the process,
/// and System.Text.Json clashes with the programs' copies.
/// </summary>
internal static class Json
{
    private const int MaxDepth = 64;
#if NET
    private const string ExactDouble = "R";
#else
    private const string ExactDouble = "G17";
#endif

    public sealed class Raw(string text)
    {
        public override string ToString() => text;
    }

    public static string Write(object? value) => Append(new StringBuilder(), value, 0).ToString();

    public static IEnumerable<(string, object?)> Entries(ObjectInstance value) =>
        value.GetOwnPropertyKeys(Types.String).Select(key => (key.ToString(), (object?)value.Get(key)));

    private static StringBuilder Append(StringBuilder json, object? value, int depth)
    {
        if (depth > MaxDepth) throw new Refusal("too_large", $"The answer is nested more than {MaxDepth} deep, or holds itself.");
        if (json.Length > Frame.MaxBytes) throw Frame.TooLarge(Frame.MaxBytes);
        return value switch
        {
            null or JsNull or JsUndefined => json.Append("null"),
            string or JsString => Quote(json, value.ToString()!),
            bool flag => json.Append(flag ? "true" : "false"),
            Enum or long and (> Values.MaxSafe or < -Values.MaxSafe) => Quote(json, Convert.ToString(value, CultureInfo.InvariantCulture)!),
            double number => json.Append(Values.IsFinite(number) ? number.ToString(ExactDouble, CultureInfo.InvariantCulture) : "null"),
            Wrapper { Value: Column column } => AppendList(json, column, depth),
            short or int or uint or long or decimal or byte => json.Append(Convert.ToString(value, CultureInfo.InvariantCulture)),
            JsNumber number when !Values.IsFinite(number.AsNumber()) => throw Unsendable(number.ToString()),
            Raw or JsBoolean or JsNumber => json.Append(value.ToString()),
            Dictionary<string, object?> map => AppendObject(json, map.Select(entry => (entry.Key, entry.Value)), depth),
            JsObject plain => AppendObject(json, Entries(plain), depth),
            JsArray or (IEnumerable and not JsValue) => AppendList(json, (IEnumerable)value, depth),
            Wrapper wrapper => throw Unsendable($"a .NET {wrapper.Subject.Name}"),
            _ => throw Unsendable($"a {value.GetType().Name}"),
        };
    }

    private static Refusal Unsendable(string what) => new("internal_error", $"An answer must be plain data, and this one holds {what}.");

    private static StringBuilder AppendList(StringBuilder json, IEnumerable items, int depth)
    {
        var start = json.Append('[').Length;
        foreach (var item in items) Append(json.Length > start ? json.Append(',') : json, item, depth + 1);
        return json.Append(']');
    }

    private static StringBuilder AppendObject(StringBuilder json, IEnumerable<(string, object?)> entries, int depth)
    {
        var start = json.Append('{').Length;
        foreach (var (name, item) in entries)
        {
            if (item is not JsUndefined) Append(Quote(json.Length > start ? json.Append(',') : json, name).Append(':'), item, depth + 1);
        }
        return json.Append('}');
    }

    private static StringBuilder Quote(StringBuilder json, string text)
    {
        json.Append('"');
        foreach (var letter in text)
        {
            if (letter is < ' ' or '"' or '\\' || char.IsSurrogate(letter)) json.Append("\\u").Append(((int)letter).ToString("x4"));
            else json.Append(letter);
        }
        return json.Append('"');
    }
}
