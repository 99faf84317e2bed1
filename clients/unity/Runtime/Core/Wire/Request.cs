#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>The JSON object that an RPC takes. Members that are null are left out.</summary>
    internal sealed class Request : Dictionary<string, object?>
    {
        public string ToJson()
        {
            try
            {
                return JsonWriter.Write(this, keepNullMembers: false);
            }
            catch (FormatException error)
            {
                throw new PlazaException(Tokens.BadRequest, error.Message);
            }
        }
    }
}
