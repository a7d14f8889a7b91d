using System.Collections;
using System.Globalization;
using System.Numerics;
using Jint.Native.Function;

namespace Plumbline;

/// <summary>A script asked for something that the binder will not guess at. It becomes a TypeError.</summary>
internal sealed class Misuse(string message) : Exception(message);

/// <summary>Carries values between script and .NET, with no coercion.</summary>
internal sealed class Values(Binder binder)
{
    public const long MaxSafe = (1L << 53) - 1;

    public static bool IsFinite(double number) => !double.IsNaN(number) && !double.IsInfinity(number);

    public static bool IsNumeric(Type type) => !type.IsEnum && Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.Decimal;

    /// <summary>Judged by the script's type and never by the value, so that 3 and 3.5 choose the same overload.</summary>
    public static bool Fits(JsValue value, Type type)
    {
        if (value is JsNull) return !type.IsValueType || Nullable.GetUnderlyingType(type) != null;
        type = Nullable.GetUnderlyingType(type) ?? type;
        return value switch
        {
            Wrapper wrapper => type.IsInstanceOfType(wrapper.Value),
            JsNumber => IsNumeric(type),
            JsBigInt => type == typeof(long) || type == typeof(ulong),
            JsString => type == typeof(string) || type == typeof(object) || type == typeof(char) || type.IsEnum,
            JsBoolean => type == typeof(bool) || type == typeof(object),
            JsArray items => ItemType(type) is { } item && items.All(one => Fits(one, item)),
            Function => type.IsSubclassOf(typeof(MulticastDelegate)),
            _ => false,
        };
    }

    public static string Describe(JsValue value) => value switch
    {
        Wrapper wrapper => Members.Spell(wrapper.Value.GetType()),
        JsArray => "array",
        Function => "function",
        _ => value.Type.ToString().ToLowerInvariant(),
    };

    public object? ToClr(JsValue value, Type type)
    {
        if (!Fits(value, type)) throw new Misuse($"Expected {Members.Spell(type)}, not {Describe(value)}.");
        type = Nullable.GetUnderlyingType(type) ?? type;
        return value switch
        {
            Wrapper wrapper => wrapper.Value,
            JsNumber => Number(value.AsNumber(), type),
            JsBigInt => Whole((BigInteger)value.ToObject()!, type),
            JsString when type.IsEnum => Named(value.AsString(), type),
            JsString when type == typeof(char) => value.AsString() is { Length: 1 } text ? text[0] : throw new Misuse("Expected one character."),
            JsString => value.AsString(),
            JsBoolean => value.AsBoolean(),
            JsArray items => Collection(items, type),
            Function function => binder.Callbacks.Delegate(function, type),
            _ => null,
        };
    }

    public JsValue ToScript(object? value) => value switch
    {
        null => JsValue.Null,
        string text => text,
        bool flag => flag,
        double number => number,
        int number => number,
        Enum or char => value.ToString()!,
        long whole when whole is > MaxSafe or < -MaxSafe => whole.ToString(CultureInfo.InvariantCulture),
        ulong whole when whole > MaxSafe => whole.ToString(CultureInfo.InvariantCulture),
        _ when IsNumeric(value.GetType()) => Convert.ToDouble(value),
        _ => new Wrapper(binder, value),
    };

    private static object Number(double number, Type type)
    {
        if (!IsFinite(number)) throw new Misuse($"Expected a finite number, not {(JsValue)number}.");
        if (type == typeof(double)) return number;
        if (type == typeof(decimal)) return (decimal)number;
        if (type == typeof(float)) return IsFinite((float)number) ? (float)number : throw new Misuse($"{(JsValue)number} is out of range for Single.");
        if (number != Math.Floor(number)) throw new Misuse($"Expected a whole number for {type.Name}, not {(JsValue)number}.");
        return Math.Abs(number) <= MaxSafe ? Whole(new BigInteger(number), type) : throw new Misuse("A whole number beyond 2^53 must be a BigInt.");
    }

    private static object Whole(BigInteger whole, Type type)
    {
        try
        {
            return Convert.ChangeType((decimal)whole, type, CultureInfo.InvariantCulture);
        }
        catch (OverflowException)
        {
            throw new Misuse($"{whole} is out of range for {type.Name}.");
        }
    }

    private static object Named(string names, Type type)
    {
        var each = type.IsDefined(typeof(FlagsAttribute), false) ? names.Split(',').Select(name => name.Trim()) : [names];
        var unknown = each.FirstOrDefault(name => !Enum.IsDefined(type, name));
        return unknown == null ? Enum.Parse(type, names) : throw new Misuse($"{type.Name} has no value named \"{unknown}\".");
    }

    private static Type? ItemType(Type type)
    {
        if (type.IsArray) return type.GetElementType();
        return type.IsGenericType && Container(type) != null ? type.GetGenericArguments()[0] : null;
    }

    private static Type? Container(Type type) => type.GetGenericArguments() is { Length: 1 } item && !type.ContainsGenericParameters
        ? new[] { typeof(List<>), typeof(HashSet<>) }.Select(one => one.MakeGenericType(item)).FirstOrDefault(type.IsAssignableFrom)
        : null;

    private object Collection(JsArray items, Type type)
    {
        var item = ItemType(type)!;
        var array = Array.CreateInstance(item, items.Length);
        for (var at = 0; at < array.Length; at++) array.SetValue(ToClr(items[at], item), at);
        return type.IsArray ? array : Activator.CreateInstance(Container(type)!, [(IEnumerable)array])!;
    }
}
